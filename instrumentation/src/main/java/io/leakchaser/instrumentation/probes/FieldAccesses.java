package io.leakchaser.instrumentation.probes;

import java.util.BitSet;

/**
 * Which classes refer to the fields of which. It is a Bloom filter of pairs of names, so it has one
 * size however many classes come and go, and a wrong answer only has one class too many rewritten.
 */
final class FieldAccesses {
  private static final int INDEX_BITS = 20;
  private static final int HASHES = 3;

  private final BitSet bits = new BitSet(1 << INDEX_BITS);

  synchronized void add(String accessor, String owner) {
    for (int i = 0; i < HASHES; i++) {
      bits.set(index(accessor, owner, i));
    }
  }

  synchronized boolean mayContain(String accessor, String owner) {
    for (int i = 0; i < HASHES; i++) {
      if (!bits.get(index(accessor, owner, i))) {
        return false;
      }
    }
    return true;
  }

  private static int index(String accessor, String owner, int n) {
    long hash = (((long) accessor.hashCode() << 32) + owner.hashCode()) * 0x9E3779B97F4A7C15L;
    hash = (hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L;
    return (int) ((hash << (n * INDEX_BITS)) >>> (Long.SIZE - INDEX_BITS));
  }
}
