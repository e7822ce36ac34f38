package io.leakchaser.agent.jvmti;

import io.leakchaser.hook.LeakChaserLibrary;
import org.jspecify.annotations.Nullable;

/** Gives samples with equal stacks one array, from caches of fixed size keyed by 64-bit hashes. */
final class SharedStacks {
  private static final int SLOTS = 2_048;

  private final LeakChaserLibrary library;
  private final long[] frameHashes = new long[SLOTS];
  private final @Nullable String[] frames = new String[SLOTS];
  private final long[] stackHashes = new long[SLOTS];
  private final String[] @Nullable [] stacks = new String[SLOTS][];

  SharedStacks(LeakChaserLibrary library) {
    this.library = library;
  }

  /** The stack of the sample that was last taken from the library. */
  String[] of(long[] hashes, int depth) {
    long hash = depth;
    for (int i = 0; i < depth; i++) {
      hash = Long.rotateLeft(hash * 0x9E3779B97F4A7C15L, 31) + hashes[i];
    }
    int slot = slotOf(hash);
    String[] stack = stacks[slot];
    if (stack == null || stackHashes[slot] != hash) {
      stack = new String[depth];
      for (int i = 0; i < depth; i++) {
        stack[i] = frame(hashes[i], i);
      }
      stacks[slot] = stack;
      stackHashes[slot] = hash;
    }
    return stack;
  }

  private String frame(long hash, int index) {
    int slot = slotOf(hash);
    String frame = frames[slot];
    if (frame == null || frameHashes[slot] != hash) {
      frame = library.frame(index).intern();
      frames[slot] = frame;
      frameHashes[slot] = hash;
    }
    return frame;
  }

  private static int slotOf(long hash) {
    return Long.hashCode(hash) & (SLOTS - 1);
  }
}
