package io.leakchaser.tracker.walk;

/**
 * Reads an object's identity hash without giving it one. A hash stays in the header for good, and a
 * compacting collection needs 16 bytes of native memory for each object that has one.
 */
final class IdentityHashes {
  static final int NONE = 0;

  private static final int UNKNOWN_LAYOUT = -1;
  private static final int LOCK_BITS = 3;
  private static final int UNLOCKED = 1;
  private static final int SHIFT = findShift();

  private IdentityHashes() {}

  /** The place of the hash in the header differs between JDKs. */
  private static int findShift() {
    Object first = new Object();
    Object second = new Object();
    int firstHash = System.identityHashCode(first);
    int secondHash = System.identityHashCode(second);
    for (int shift = 0; shift <= Integer.SIZE; shift++) {
      if (hashIn(header(first), shift) == firstHash
          && hashIn(header(second), shift) == secondHash) {
        return shift;
      }
    }
    return UNKNOWN_LAYOUT;
  }

  /** False on a JVM whose headers are unknown. There, {@link #peek} gives each object a hash. */
  static boolean canPeek() {
    return SHIFT != UNKNOWN_LAYOUT;
  }

  static int peek(Object object) {
    long header = header(object);
    // A locked object's header may have been moved elsewhere.
    return canPeek() && (header & LOCK_BITS) == UNLOCKED
        ? hashIn(header, SHIFT)
        : System.identityHashCode(object);
  }

  private static long header(Object object) {
    return RawAccess.integral(object, 0, Long.BYTES);
  }

  private static int hashIn(long header, int shift) {
    return (int) (header >>> shift) & Integer.MAX_VALUE;
  }
}
