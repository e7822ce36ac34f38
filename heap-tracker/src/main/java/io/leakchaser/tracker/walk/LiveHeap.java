package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Layout;
import java.lang.ref.Reference;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The heap of this JVM, to be walked. One thread at a time may use it. */
public final class LiveHeap {
  private final Supplier<Class<?>[]> loadedClasses;
  private final @Nullable NativeView view;
  private final Predicate<Object> isOurs;
  private final Layout layout = RawAccess.layout();

  /**
   * Where a walk stops copying.
   *
   * @param objects also the most that it gives an identity hash, apart from the tracked objects
   * @param seconds of work, without the rests
   */
  public record Limits(int objects, double seconds) {}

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
        addRoots(walk);
        unreachable.forEach(graph::add);
        walk.run(view);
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
  private void addRoots(Walk walk) {
    for (Class<?> type : loadedClasses.get()) {
      walk.addClass(type);
    }
    for (Thread thread : platformThreads()) {
      walk.addThread(thread);
    }
    if (view != null) {
      walk.addRoots(view.roots());
    }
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
