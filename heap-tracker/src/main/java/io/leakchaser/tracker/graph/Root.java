package io.leakchaser.tracker.graph;

import org.jspecify.annotations.Nullable;

/**
 * A reference from outside the heap.
 *
 * @param thread the thread's object for {@code THREAD} and {@code LOCAL}, else {@link
 *     HeapGraph#NONE}
 * @param method {@code a.B.method} of a local's frame, where that is known
 */
public record Root(Kind kind, int object, int thread, @Nullable String method) {
  /** What holds the reference. */
  public enum Kind {
    SYSTEM_CLASS,
    THREAD,
    /** A variable of a Java frame, or a JNI local reference. */
    LOCAL,
    JNI_GLOBAL,
    MONITOR,
    OTHER
  }
}
