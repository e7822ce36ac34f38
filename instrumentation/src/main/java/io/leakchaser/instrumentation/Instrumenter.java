package io.leakchaser.instrumentation;

import io.leakchaser.instrumentation.bridge.ExitEdit;
import io.leakchaser.instrumentation.core.Monitor;
import io.leakchaser.instrumentation.core.Scope;
import io.leakchaser.instrumentation.core.WeakClasses;
import io.leakchaser.instrumentation.probes.Coverage;
import io.leakchaser.instrumentation.probes.UseProbes;
import io.leakchaser.instrumentation.regions.MethodPattern;
import io.leakchaser.instrumentation.regions.RegionFinder;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;

/** Puts the calls to the hook into the classes of a running JVM, and takes them out again. */
public final class Instrumenter {

  private final Instrumentation instrumentation;
  private final Monitor monitor;
  private final RegionFinder regions;
  private final UseProbes probes = new UseProbes();
  private final SeenClasses seen = new SeenClasses();
  private final Transformer transformer;
  private final LambdaRewriter lambdas;
  private volatile boolean installed;

  public Instrumenter(
      Instrumentation instrumentation,
      List<MethodPattern> transactions,
      List<MethodPattern> shares,
      boolean entryPoints,
      Monitor monitor) {
    this.instrumentation = instrumentation;
    this.monitor = monitor;
    this.regions = new RegionFinder(transactions, shares, entryPoints, monitor);
    this.transformer = new Transformer(regions, probes, seen, monitor);
    this.lambdas = new LambdaRewriter(entryPoints, monitor);
  }

  /** Rewrites the few classes that need it: those that are loaded, and others as they load. */
  public synchronized void install() {
    if (installed) {
      return;
    }
    // Loads what the transformer needs to turn a class of the JDK down.
    transformer.wouldRewrite(Object.class);
    Scope.includes(Object.class);
    enableShutdownHooks();
    installed = true;
    instrumentation.addTransformer(transformer, true);
    seen.clear();

    catchUp();
  }

  /** Puts allocation hooks into every class, until it is uninstalled. This takes seconds. */
  public synchronized void hookAllocations() {
    if (!transformer.hooksAllocations()) {
      transformer.hookAllocations();
      seen.clear();
      catchUp();
    }
  }

  /**
   * Makes a class of the application report its own instances. A method that was running when the
   * hooks went in keeps its old code, and would create them without calling a hook.
   */
  public synchronized void hookConstructors(Class<?> type) {
    if (installed && !Scope.isJdk(type) && isRewritable(type)) {
      transformer.hookConstructors(type);
      retransform(List.of(type));
    }
  }

  /** The JVM calls runHooks only if its class has been initialised, as by adding a hook. */
  private static void enableShutdownHooks() {
    try {
      Class.forName(ExitEdit.SHUTDOWN_HOOKS.replace('/', '.'), true, null);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("This JDK runs its shutdown hooks in an unknown way", e);
    }
  }

  /**
   * Rewrites the classes that were first loaded inside the transformer, which the JVM does not show
   * to it. Costs nothing unless a class has loaded since the last call. Returns whether it rewrote
   * any.
   */
  public synchronized boolean catchUp() {
    boolean rewrote = false;
    // Rewriting may load further classes unseen. What a few rounds leave waits for the next call.
    for (int round = 0; round < 4 && installed && seen.hasChanged(); round++) {
      List<Class<?>> wanting = new ArrayList<>();
      for (Class<?> type : seen.takeUnseen(rewritableClasses())) {
        if (transformer.wouldRewrite(type)) {
          wanting.add(type);
        }
      }
      retransform(wanting);
      rewrote |= !wanting.isEmpty();
    }
    return rewrote;
  }

  /** Restores every class. Lambda classes cannot be restored, and keep their calls to the hook. */
  public synchronized void uninstall() {
    if (!installed) {
      return;
    }
    installed = false;
    instrumentation.removeTransformer(transformer);
    probes.replace(Set.of(), List.of());
    retransform(rewritableClasses().stream().filter(transformer::hasRewritten).toList());
    transformer.reset();
    seen.clear();
  }

  /** Rewrites a class that the JDK has spun for a lambda, and returns any other as it is. */
  public byte[] rewriteLambda(byte[] classFile) {
    if (!installed || !monitor.enter()) {
      return classFile;
    }
    try {
      return lambdas.rewrite(classFile);
    } finally {
      monitor.exit();
    }
  }

  /** About how many classes have loaded since it was installed. */
  public int classesLoaded() {
    return transformer.classesLoaded();
  }

  /** The patterns that have matched no method so far. */
  public List<MethodPattern> unmatched() {
    return regions.unmatched();
  }

  /** Makes the objects of these classes report their use, in place of those probed before. */
  public synchronized Map<Class<?>, Coverage> probe(Set<Class<?>> classes) {
    if (installed) {
      catchUp();
      retransform(probes.replace(classes, rewritableClasses()));
    }
    Map<Class<?>, Coverage> coverage = new HashMap<>();
    for (Class<?> type : classes) {
      coverage.put(type, installed ? probes.coverage(type) : Coverage.NONE);
    }
    return coverage;
  }

  /** Without those of the JDK that no edit concerns. */
  private WeakClasses rewritableClasses() {
    WeakClasses classes = new WeakClasses();
    for (Class<?> type : WeakClasses.loadedIn(instrumentation)) {
      if (transformer.mayConcern(type) && isRewritable(type)) {
        classes.add(type);
      }
    }
    return classes;
  }

  private boolean isRewritable(Class<?> type) {
    return Scope.includes(type) && instrumentation.isModifiableClass(type);
  }

  /** A class whose optional dependencies are absent can be loaded, but none of its code can run. */
  private static boolean canBeLinked(Class<?> type) {
    try {
      // The JVM links a class to list its constructors.
      Constructor<?>[] unused = type.getConstructors();
      return true;
    } catch (NoClassDefFoundError e) {
      return false;
    } catch (LinkageError e) {
      return true;
    }
  }

  /** One bad class makes the JVM reject the whole batch, so a batch that fails is split in two. */
  private void retransform(List<Class<?>> classes) {
    if (classes.isEmpty()) {
      return;
    }
    try {
      instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (classes.size() == 1) {
        if (canBeLinked(classes.get(0))) {
          transformer.failed(Type.getInternalName(classes.get(0)), e);
        }
      } else {
        retransform(classes.subList(0, classes.size() / 2));
        retransform(classes.subList(classes.size() / 2, classes.size()));
      }
    }
  }
}
