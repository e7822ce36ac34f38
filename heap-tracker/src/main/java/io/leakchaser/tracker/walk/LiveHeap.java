package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Layout;
import java.lang.ref.Reference;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The heap of this JVM, to be walked. One thread at a time may use it. */
public final class LiveHeap {
  /** About how long the JVM stands still to give one thread's local variables. */
  private static final Duration PAUSE_FOR_EACH_THREAD = Duration.ofNanos(50_000);

  private final Supplier<Class<?>[]> loadedClasses;
  private final @Nullable NativeView view;
  private final Predicate<Object> isOurs;
  private final Layout layout = RawAccess.layout();

  /**
   * Where a walk stops copying.
   *
   * @param objects also the most that it gives an identity hash, apart from the tracked objects
   * @param wideObjects the limit once only the bulk of large structures is left
   * @param seconds of work, without the rests
   * @param longestPause for reading the local variables, which are left out if it would be passed
   */
  public record Limits(int objects, int wideObjects, double seconds, Duration longestPause) {}

  /**
   * @param view null without the native library; a walk then misses local variables
   * @param isOurs the agent's own objects and classes, which a walk leaves out
   */
  public LiveHeap(
      Supplier<Class<?>[]> loadedClasses, @Nullable NativeView view, Predicate<Object> isOurs) {
    this.loadedClasses = loadedClasses;
    this.view = view;
    this.isOurs = isOurs;
  }

  /** Whether the native library is there to read local variables. */
  public boolean seesLocals() {
    return view != null;
  }

  public Layout layout() {
    return layout;
  }

  /**
   * Copies the heap's references. The caller must close the graph.
   *
   * @param samples the objects to search for in what cannot be copied
   * @param unreachable objects that get a number although no root need lead to them
   */
  public LiveGraph walk(
      List<? extends Reference<?>> samples, List<Object> unreachable, Limits limits, Pace pace) {
    LiveClasses classes =
        new LiveClasses(view == null ? new ReflectedFields()::of : view::declaredFields, layout);
    LiveGraph graph = new LiveGraph(classes, layout, pace);
    try {
      Walk walk = new Walk(graph, samples, isOurs, limits, pace);
      try {
        graph.hasLocals = addRoots(walk, limits.longestPause());
        unreachable.forEach(graph::add);
        walk.run(graph.hasLocals ? view : null);
      } finally {
        walk.release();
      }
      return graph;
    } catch (RuntimeException | Error e) {
      graph.close();
      throw e;
    }
  }

  /** In a method of its own, so that no local variable keeps the roots for the whole walk. */
  private boolean addRoots(Walk walk, Duration longestPause) {
    for (Class<?> type : loadedClasses.get()) {
      walk.addClass(type);
    }
    Thread[] threads = platformThreads();
    for (Thread thread : threads) {
      walk.addThread(thread);
    }
    if (view == null
        || PAUSE_FOR_EACH_THREAD.multipliedBy(threads.length).compareTo(longestPause) > 0) {
      return false;
    }
    walk.addRoots(view.roots());
    return true;
  }

  /** The public ways either take the locks of thread groups, or stop every thread for its stack. */
  private static Thread[] platformThreads() {
    try {
      Method list =
          Thread.class.getDeclaredMethod(
              Runtime.version().feature() < 19 ? "getThreads" : "getAllThreads");
      list.setAccessible(true);
      return (Thread[]) list.invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JDK lists its threads in an unknown way", e);
    }
  }
}
