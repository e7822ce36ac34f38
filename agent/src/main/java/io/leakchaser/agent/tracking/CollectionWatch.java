package io.leakchaser.agent.tracking;

import io.leakchaser.agent.jvm.GenerationalZgc;
import io.leakchaser.agent.jvm.HotSpot;
import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.tracker.live.Clock;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Notices collections through weak references. JMX would be simpler, but some servers fail if it
 * starts before they do. Only generational ZGC is asked through its beans, which need no MBean
 * server.
 */
final class CollectionWatch {
  private final Clock clock;
  private final @Nullable LeakChaserLibrary library;
  private final ReferenceQueue<Object> queue = new ReferenceQueue<>();

  /** Lasts until it is cleared, which may take a whole concurrent cycle. */
  private WeakReference<Object> lasting = newSentinel();

  /**
   * Renewed at each look. A young collection that overflows its survivor space, as while a leak
   * fills the heap, may promote a reference and leave it uncleared.
   */
  private WeakReference<Object> recent = newSentinel();

  private final boolean countsCycles;
  private long cycles;
  private long used;

  CollectionWatch(Clock clock, @Nullable LeakChaserLibrary library) {
    this.clock = clock;
    this.library = library;
    countsCycles = library != null && GenerationalZgc.isInUse(library);
  }

  /** Waits for a collection, and returns whether one has cleared weak references meanwhile. */
  boolean await(long millis) throws InterruptedException {
    queue.remove(millis);
    while (queue.poll() != null) {}
    boolean cleared = lasting.refersTo(null) || recent.refersTo(null);
    if (library != null) {
      // No promotion keeps JNI's weak references from being cleared.
      cleared |= library.hasCollected(new Object());
    }
    long cyclesBefore = cycles;
    cycles = countsCycles ? HotSpot.zgcCycles() : 0;
    long before = used;
    // Read on both sides, as this thread may lose the processor, or meet another pause, between.
    long allocated = bytesSincePause();
    used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    allocated = Math.max(allocated, bytesSincePause());
    // Generational ZGC clears no reference to a young object, even in a major collection. While a
    // leak fills the heap it frees nothing either, and only its count tells.
    if (cleared || cycles != cyclesBefore || used < before - before / 16) {
      clock.collectionEnded(used, allocated);
    }
    if (cleared) {
      clock.weakReferencesCleared();
      lasting = newSentinel();
    }
    recent = newSentinel();
    return cleared;
  }

  private long bytesSincePause() {
    return library == null ? 0 : library.bytesSincePause();
  }

  private WeakReference<Object> newSentinel() {
    return new WeakReference<>(new Object(), queue);
  }
}
