package io.leakchaser.tracker.walk;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives objects the identity hashes by which a walk knows them, and keeps count of those. A hash
 * stays with its object for good, and a compacting collection needs 16 bytes of native memory for
 * each object that has one.
 */
final class IdentityHashes {
  static final int NONE = 0;

  private static final int UNKNOWN_LAYOUT = -1;
  private static final int LOCK_BITS = 3;
  private static final int UNLOCKED = 1;
  private static final int SHIFT = findShift();

  /** One in so many of the objects that got their hash from us is followed until it dies. */
  private static final int FOR_EACH_WITNESS = 512;

  private List<WeakReference<Object>> witnesses = new ArrayList<>();
  private int given;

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

  static boolean canPeek() {
    return SHIFT != UNKNOWN_LAYOUT;
  }

  /** Reads an object's hash without giving it one. */
  static int peek(Object object) {
    long header = header(object);
    // A locked object's header may have been moved elsewhere.
    return (header & LOCK_BITS) == UNLOCKED
        ? hashIn(header, SHIFT)
        : System.identityHashCode(object);
  }

  int of(Object object) {
    int hash = peek(object);
    if (hash != NONE) {
      return hash;
    }
    if (++given % FOR_EACH_WITNESS == 0) {
      witnesses.add(new WeakReference<>(object));
    }
    return System.identityHashCode(object);
  }

  /** About how many objects have a hash from us, and were not known to be dead at the last look. */
  int living() {
    return witnesses.size() * FOR_EACH_WITNESS;
  }

  void forgetTheDead() {
    List<WeakReference<Object>> alive = new ArrayList<>();
    for (WeakReference<Object> witness : witnesses) {
      if (!witness.refersTo(null)) {
        alive.add(witness);
      }
    }
    witnesses = alive;
  }

  private static long header(Object object) {
    return RawAccess.UNSAFE.getLong(object, 0L);
  }

  private static int hashIn(long header, int shift) {
    return (int) (header >>> shift) & Integer.MAX_VALUE;
  }
}
