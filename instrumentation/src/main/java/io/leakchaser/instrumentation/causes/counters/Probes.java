package io.leakchaser.instrumentation.causes.counters;

import io.leakchaser.instrumentation.causes.program.LoadedClasses;
import io.leakchaser.instrumentation.causes.reading.Countable;
import io.leakchaser.instrumentation.core.Scope;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts one set of counters into the running JVM, and takes it out again. */
public final class Probes {
  private final Instrumentation instrumentation;
  private final List<Countable> counters;

  /** The loader of each class with a counter. One that is not loaded yet will have the holder's. */
  private final Map<String, WeakReference<ClassLoader>> loaders = new HashMap<>();

  private final Set<String> loaded = ConcurrentHashMap.newKeySet();
  private final Set<Countable> refused = new HashSet<>();
  private final Supplier<Stream<Class<?>>> allClasses;
  private @Nullable CounterTransformer transformer;

  public Probes(
      Instrumentation instrumentation,
      Supplier<Stream<Class<?>>> allClasses,
      LoadedClasses classes,
      Class<?> declarer,
      List<Countable> counters) {
    this.instrumentation = instrumentation;
    this.allClasses = allClasses;
    this.counters = counters;
    // Rewriting the files now loads what that needs, which must not happen inside a transformer.
    CounterTransformer rehearsal = new CounterTransformer(counters, 0, this::isMeant);
    for (Countable counter : counters) {
      String name = counter.spot().method().owner();
      Class<?> type = classes.find(name);
      byte[] file = loaders.containsKey(name) ? null : classes.read(name);
      if (!Scope.includes(name) || (type != null && !instrumentation.isModifiableClass(type))) {
        refused.add(counter);
      } else if (file != null && rehearsal.rewrite(name, file) != null) {
        loaders.put(name, new WeakReference<>((type != null ? type : declarer).getClassLoader()));
        if (type != null) {
          loaded.add(name);
        }
      } else if (!loaders.containsKey(name)) {
        refused.add(counter);
      }
    }
  }

  public List<Countable> counters() {
    return counters;
  }

  public int classCount() {
    return loaded.size();
  }

  /** How many classes it takes to put these in and the earlier ones out. */
  public int classCountWith(@Nullable Probes earlier) {
    return (int)
        Stream.concat(loaded.stream(), earlier == null ? Stream.of() : earlier.loaded.stream())
            .distinct()
            .count();
  }

  /** Returns whether the JVM took them. Either way the earlier ones are on their way out. */
  public boolean insert(int firstNumber, @Nullable Probes earlier) {
    List<Class<?>> classes = new ArrayList<>(earlier == null ? List.of() : earlier.withdraw());
    CounterTransformer inserting = new CounterTransformer(counters, firstNumber, this::isMeant);
    transformer = inserting;
    instrumentation.addTransformer(inserting, true);
    classes.addAll(ownClasses());
    if (retransform(classes)) {
      return true;
    }
    // A failed retransformation changes nothing, so the earlier counters are still in.
    instrumentation.removeTransformer(inserting);
    transformer = null;
    if (earlier != null) {
      retransform(classes);
    }
    return false;
  }

  public void remove() {
    retransform(withdraw());
  }

  public Set<Countable> unplaced() {
    Set<Countable> unplaced = new HashSet<>(refused);
    unplaced.addAll(transformer == null ? counters : transformer.misplaced());
    return unplaced;
  }

  private List<Class<?>> withdraw() {
    return transformer != null && instrumentation.removeTransformer(transformer)
        ? ownClasses()
        : List.of();
  }

  private List<Class<?>> ownClasses() {
    return allClasses
        .get()
        .filter(type -> isMeant(type.getName().replace('.', '/'), type.getClassLoader()))
        .toList();
  }

  private boolean isMeant(String name, @Nullable ClassLoader loader) {
    WeakReference<ClassLoader> meant = loaders.get(name);
    if (meant == null || !meant.refersTo(loader)) {
      return false;
    }
    loaded.add(name);
    return true;
  }

  private boolean retransform(List<Class<?>> classes) {
    try {
      if (!classes.isEmpty()) {
        instrumentation.retransformClasses(classes.stream().distinct().toArray(Class<?>[]::new));
      }
      return true;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError refusal) {
      return false;
    }
  }
}
