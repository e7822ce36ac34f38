package io.leakchaser.it.programs;

/** Forgets to free 20,000 blocks as fast as it can, in no transaction. */
public final class ForgottenBlocks {
  public static void main(String[] args) {
    for (int i = 0; i < 20_000; i++) {
      long block = RawMemory.ALLOCATE.allocateMemory(4_096);
      if (args.length > 0) {
        RawMemory.FREE.freeMemory(block);
      }
    }
  }
}
