package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.run.Clock;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The heap of this JVM, to be walked. One thread at a time may use it. */
public final class LiveHeap {
  static final int MOST_VIRTUAL_THREADS_READ = 500;

  /**
   * To give its roots, the JVM first undoes what the compiler did to each frame whose objects it
   * has optimised away, at one safepoint each. This is what a frame may take on a busy machine.
   */
  private static final long NANOS_FOR_EACH_FRAME = 500_000;

  /** The agent's class loader, whose objects a walk leaves out. Tests have none. */
  static final @Nullable ClassLoader OURS =
      LiveHeap.class.getClassLoader() == ClassLoader.getSystemClassLoader()
          ? null
          : LiveHeap.class.getClassLoader();

  /** Tells a walk which classes are loaded. */
  public interface LoadedClasses {
    /** It keeps none of them alive. */
    Iterable<Class<?>> loadedClasses();
  }

  /**
   * Where a walk stops.
   *
   * @param objects the most that it copies
   * @param sampled how many of those it takes of large structures, beyond the narrow part
   * @param hashes the most living objects that all walks together may have given an identity hash
   * @param pauseNanos how long it may stop every thread to read their local variables
   */
  public record Limits(
      int objects, int sampled, int hashes, long pauseNanos, BooleanSupplier cancelled) {}

  /**
   * What a walk gave. The caller must close the graph.
   *
   * @param pausedNanos how long it stopped the application
   */
  public record Walked(LiveGraph graph, Coverage coverage, Locals locals, long pausedNanos) {}

  /** How much of the heap's variety a walk had room for. */
  public enum Coverage {
    /** Every small structure, and an even part of each large one. */
    NARROW_PART,
    /** Only a part of each structure with some hundred entries. */
    MOST,
    LITTLE
  }

  /** Whose local variables a walk had. */
  public enum Locals {
    /** Every thread's, and JNI's references. */
    ALL,
    /** Those that the threads have read themselves. */
    OWN,
    /** The threads have only now been asked for those. */
    NONE_YET
  }

  private final LoadedClasses loaded;
  private final ClassFields reader;
  private final @Nullable HiddenRoots hidden;
  private final IdentityHashes hashes = new IdentityHashes();

  /** What is known of the classes can be learnt again, so the application's needs come first. */
  private SoftReference<@Nullable LiveClasses> known = new SoftReference<>(null);

  private volatile @Nullable OwnLocals ownLocals;
  private long nanosForEachFrame = NANOS_FOR_EACH_FRAME;

  /** The last two are null without the native library. */
  public LiveHeap(
      LoadedClasses loaded, @Nullable ClassFields reader, @Nullable HiddenRoots hidden) {
    this.loaded = loaded;
    this.reader = reader == null ? new ReflectedFields() : reader;
    this.hidden = hidden;
  }

  /** Null for as long as every walk could stop the threads to read their variables. */
  public @Nullable OwnLocals ownLocals() {
    return ownLocals;
  }

  /** Asks the threads to read their own variables from now on. */
  public OwnLocals useOwnLocals() {
    OwnLocals locals = ownLocals == null ? new OwnLocals() : ownLocals;
    ownLocals = locals;
    return locals;
  }

  public Layout layout() {
    return RawAccess.layout();
  }

  /** Reads an object's settings. */
  public Fields fieldsOf(@Nullable Object object) {
    return LiveFields.of(classes(), object);
  }

  public Fields staticsOf(@Nullable Class<?> type) {
    return type == null ? Fields.NOTHING : new LiveStatics(classes(), type);
  }

  public Iterable<Class<?>> loadedClasses() {
    return loaded.loadedClasses();
  }

  /**
   * Copies the heap's references.
   *
   * @throws CancellationException if the walk was cancelled, or its thread interrupted
   */
  public Walked walk(Limits limits, Clock clock, Addresses... addresses) {
    LiveClasses classes = classes();
    if (classes.unlink() > classes.all.size() / 4) {
      known.clear();
      classes = classes();
    }
    hashes.forgetTheDead();
    LiveGraph graph = new LiveGraph(classes, hashes, clock, limits.objects());
    try {
      return walk(new Walk(graph, hashes, limits, addresses), limits.pauseNanos());
    } catch (RuntimeException | Error e) {
      graph.close();
      throw e;
    }
  }

  private LiveClasses classes() {
    LiveClasses classes = known.get();
    if (classes == null) {
      classes = new LiveClasses(reader, OURS);
      known = new SoftReference<>(classes);
    }
    return classes;
  }

  private Walked walk(Walk walk, long pauseNanos) {
    Roots roots = new Roots(walk);
    roots.addClassesAndThreads(loaded.loadedClasses());
    int affordable = (int) Math.min(Integer.MAX_VALUE / 2, pauseNanos / nanosForEachFrame);
    int frames = hidden == null ? Integer.MAX_VALUE : Roots.frames(hidden, affordable);
    long paused = 0;
    boolean hasAllRoots = false;
    if (hidden != null && frames <= affordable) {
      long began = System.nanoTime();
      List<HiddenRoots.HiddenRoot> all = hidden.all();
      paused = System.nanoTime() - began;
      nanosForEachFrame = Math.max(NANOS_FOR_EACH_FRAME, (nanosForEachFrame + paused / frames) / 2);
      hasAllRoots = roots.addAll(all);
    }
    Locals locals = hasAllRoots ? Locals.ALL : ownLocals == null ? Locals.NONE_YET : Locals.OWN;
    if (!hasAllRoots) {
      useOwnLocals().addTo(roots);
    }
    walk.run();
    if (hidden != null && !walk.virtualThreads.isEmpty() && frames <= affordable / 2) {
      long began = System.nanoTime();
      roots.addLocalsOfVirtualThreads(hidden);
      paused += System.nanoTime() - began;
      walk.run();
    }
    return new Walked(walk.graph, walk.finish(), locals, paused);
  }
}
