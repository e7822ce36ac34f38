package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.run.AgentThread;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a walk its roots. Each kind has a method of its own, so that no variable keeps them. */
final class Roots {
  private final Walk walk;
  private final LiveGraph graph;

  Roots(Walk walk) {
    this.walk = walk;
    graph = walk.graph;
  }

  /** The last are copied first, so the application's statics are read before it has gone far. */
  void addClassesAndThreads(Iterable<Class<?>> loaded) {
    addClasses(loaded, true);
    addThreads();
    addClasses(loaded, false);
  }

  /** All of them, since a loader refers to no hidden class. A search tells which are alive. */
  private void addClasses(Iterable<Class<?>> loaded, boolean ofJdk) {
    for (Class<?> type : loaded) {
      if (!type.isArray() && ofJdk == (type.getClassLoader() == null)) {
        walk.addRoot(type);
      }
    }
  }

  private void addThreads() {
    for (Thread thread : platformThreads()) {
      int number = keep(thread);
      if (number != HeapGraph.NONE) {
        graph.roots.add(new Root(Root.Kind.THREAD, number, number, null));
      }
    }
  }

  /** Returns false for null. */
  boolean addAll(@Nullable List<HiddenRoots.HiddenRoot> roots) {
    for (int i = 0; roots != null && i < roots.size(); i++) {
      add(roots.get(i));
    }
    return roots != null;
  }

  void add(HiddenRoots.HiddenRoot root) {
    // It may be one that the thread is just making. Asked for its name, that would be "void" for
    // good.
    Object held = root.object();
    Thread owner = root.thread();
    if (held == null || (owner != null && held instanceof Class)) {
      return;
    }
    int thread = owner == null ? HeapGraph.NONE : keep(owner);
    if (owner == null || thread != HeapGraph.NONE) {
      int object = keep(held);
      Root.Kind kind = thread == HeapGraph.NONE ? Root.Kind.JNI_GLOBAL : Root.Kind.LOCAL;
      if (object != HeapGraph.NONE) {
        graph.roots.add(new Root(kind, object, thread, root.method()));
      }
    }
  }

  /** The JVM lists no virtual threads, so those that the walk has met must do. */
  void addLocalsOfVirtualThreads(HiddenRoots hidden) {
    List<Thread> threads = new ArrayList<>();
    for (Pending pending : walk.virtualThreads) {
      if (pending.get() instanceof Thread thread) {
        threads.add(thread);
      }
    }
    addAll(hidden.localsOf(threads));
  }

  private int keep(Object root) {
    int number = walk.addRoot(root);
    if (number != HeapGraph.NONE && !graph.handles.containsKey(number)) {
      graph.handles.put(number, new WeakReference<>(root));
    }
    return number;
  }

  /** How many frames the application's threads have, counted until there are more than so many. */
  static int frames(HiddenRoots hidden, int most) {
    int frames = 0;
    for (Thread thread : platformThreads()) {
      if (frames <= most && !(thread instanceof AgentThread)) {
        frames += 1 + hidden.frames(thread);
      }
    }
    return frames;
  }

  /** The public ways either take the locks of thread groups, or stop every thread for its stack. */
  static Thread[] platformThreads() {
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
