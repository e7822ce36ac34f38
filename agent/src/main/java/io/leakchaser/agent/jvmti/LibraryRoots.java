package io.leakchaser.agent.jvmti;

import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.tracker.regions.Owner;
import io.leakchaser.tracker.walk.HiddenRoots;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Roots from the native library. The calling thread's own variables are left out. */
public final class LibraryRoots implements HiddenRoots {

  /** A collection right after a search costs it the names of the methods. */
  private static final int ATTEMPTS = 3;

  private final LeakChaserLibrary library;

  public LibraryRoots(LeakChaserLibrary library) {
    this.library = library;
  }

  @Override
  public @Nullable List<HiddenRoot> all() {
    return search(null);
  }

  @Override
  public List<HiddenRoot> localsOf(List<Thread> virtualThreads) {
    // Before virtual threads, this kind of search would touch every object of the heap.
    List<HiddenRoot> roots =
        Runtime.version().feature() < 21 ? null : search(virtualThreads.toArray(new Thread[0]));
    return roots == null ? List.of() : roots;
  }

  private synchronized @Nullable List<HiddenRoot> search(Thread @Nullable [] virtualThreads) {
    for (int attempt = 1; ; attempt++) {
      // The sampler keeps its samples' owners by global references.
      @Nullable Object[] found =
          library.roots(Thread.currentThread().getId(), virtualThreads, Owner.class);
      if (found == null) {
        return null;
      }
      if (found[2] != null || attempt == ATTEMPTS) {
        return toRoots(
            (Reference<?>[]) Objects.requireNonNull(found[0]),
            (long[]) Objects.requireNonNull(found[1]),
            (String[]) found[2],
            virtualThreads == null ? new Thread[0] : virtualThreads);
      }
    }
  }

  private static List<HiddenRoot> toRoots(
      @Nullable Reference<?>[] objects,
      long[] pairs,
      String @Nullable [] methods,
      Thread[] unmounted) {
    Map<Long, Thread> threads = new HashMap<>();
    for (Thread thread : unmounted) {
      threads.put(thread.getId(), thread);
    }
    List<HiddenRoot> roots = new ArrayList<>();
    // The JVM names each running thread right before its variables.
    Thread running = null;
    for (int i = 0; i < pairs.length / 2; i++) {
      Reference<?> weak = pairs[2 * i] < 0 ? null : objects[(int) pairs[2 * i]];
      Object object = weak == null ? null : weak.get();
      long threadId = pairs[2 * i + 1];
      if (threadId == LeakChaserLibrary.IS_THREAD) {
        running = object instanceof Thread thread ? thread : null;
      } else if (object != null) {
        Thread thread = threadId == 0 ? null : threads.getOrDefault(threadId, running);
        roots.add(new HiddenRoot(object, thread, methods == null ? null : methods[i]));
      }
    }
    return roots;
  }

  @Override
  public int frames(Thread thread) {
    return library.frameCount(thread);
  }
}
