package io.leakchaser.agent.tracking;

import io.leakchaser.tracker.watch.HeapLevel;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/**
 * Notices collections through weak references and the heap's use. JMX would be simpler, but some
 * servers fail if it starts before they do.
 */
final class CollectionWatch {
  private final ReferenceQueue<Object> queue = new ReferenceQueue<>();

  /** Lasts until it is cleared, which may take a whole concurrent cycle. */
  private WeakReference<Object> lasting = newSentinel();

  /**
   * Renewed at each look. A young collection that overflows its survivor space, as while a leak
   * fills the heap, may promote a reference and leave it uncleared.
   */
  private WeakReference<Object> recent = newSentinel();

  private long used;

  /** Waits for a collection, and returns whether there has been one meanwhile. */
  boolean await(long millis) throws InterruptedException {
    queue.remove(millis);
    while (queue.poll() != null) {}
    boolean cleared = lasting.refersTo(null) || recent.refersTo(null);
    if (cleared) {
      lasting = newSentinel();
    }
    recent = newSentinel();
    long before = used;
    used = HeapLevel.used();
    // Generational ZGC clears no reference to a young object.
    return cleared || used < before - before / 16;
  }

  private WeakReference<Object> newSentinel() {
    return new WeakReference<>(new Object(), queue);
  }
}
