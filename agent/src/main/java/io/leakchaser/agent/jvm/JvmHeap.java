package io.leakchaser.agent.jvm;

import io.leakchaser.agent.jvmti.LibraryFields;
import io.leakchaser.agent.jvmti.LibraryRoots;
import io.leakchaser.agent.options.Options;
import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.instrumentation.core.WeakClasses;
import io.leakchaser.tracker.census.Piles;
import io.leakchaser.tracker.check.Heap;
import io.leakchaser.tracker.confirm.Snapshot;
import io.leakchaser.tracker.suspect.Marker;
import io.leakchaser.tracker.suspect.Suspect;
import io.leakchaser.tracker.walk.LiveHeap;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.ref.Reference;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The heap of the JVM that the agent runs in. Its parts are made late, to spare the start-up. */
public final class JvmHeap implements Heap {
  private final Options options;
  private final Instrumentation instrumentation;
  private final ClassList classes;
  private final JdkAccess jdk;
  private final Log log;
  private final @Nullable LeakChaserLibrary library;
  private @Nullable LiveHeap live;

  /** The library is null where it could not be loaded. */
  public JvmHeap(
      Options options,
      Instrumentation instrumentation,
      JdkAccess jdk,
      @Nullable LeakChaserLibrary library,
      Log log) {
    this.options = options;
    this.instrumentation = instrumentation;
    classes = new ClassList(instrumentation);
    this.jdk = jdk;
    this.library = library;
    this.log = log;
  }

  @Override
  public boolean collect() {
    return new WholeHeapCollector(jdk, log).collect();
  }

  @Override
  public Snapshot.Answer read(Piles.@Nullable Wanted census, List<Suspect> suspects, Marker marker)
      throws NoSnapshot {
    try {
      Snapshot.Question question =
          new Snapshot.Question(collectionClasses(), live().layout(), census);
      return new Snapshots(options, jdk, log).read(question, suspects);
    } finally {
      Reference.reachabilityFence(marker);
    }
  }

  private Set<String> collectionClasses() {
    Set<String> names = new HashSet<>();
    for (Class<?> type : WeakClasses.loadedIn(instrumentation)) {
      if (Map.class.isAssignableFrom(type) || Collection.class.isAssignableFrom(type)) {
        names.add(type.getName());
      }
    }
    return names;
  }

  @Override
  public synchronized LiveHeap live() {
    if (live == null) {
      jdk.open(Object.class.getModule(), "jdk.internal.misc");
      try {
        CompilerDirective.add(jdk);
      } catch (IOException | ReflectiveOperationException e) {
        log.debug("The compiler's directive could not be added", e);
      }
      live =
          library == null
              ? new LiveHeap(this, null, null)
              : new LiveHeap(this, new LibraryFields(library), new LibraryRoots(library));
    }
    return live;
  }

  @Override
  public WeakClasses loadedClasses() {
    return classes.get();
  }

  @Override
  public long shallowSize(Object object) {
    return instrumentation.getObjectSize(object);
  }

  @Override
  public long workNanos() {
    return library == null ? System.nanoTime() : library.processorNanos();
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // Every other way to wait changes the thread's state.
  public void nap() {
    if (library == null) {
      Thread.yield();
    } else {
      library.nap();
    }
  }

  @Override
  public long usedAfterOldCollection() {
    return HotSpot.usedAfterOldCollection();
  }

  @Override
  public void debug(String message) {
    log.debug(message);
  }
}
