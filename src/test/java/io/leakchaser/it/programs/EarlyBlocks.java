package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.RawMemory.ALLOCATE;
import static io.leakchaser.it.programs.RawMemory.FILL;
import static io.leakchaser.it.programs.RawMemory.FREE;
import static io.leakchaser.it.programs.RawMemory.READ;
import static io.leakchaser.it.programs.RawMemory.REALLOCATE;

import java.io.IOException;

/** Allocates blocks, waits for a line while the agent is attached, and then gives them back. */
public final class EarlyBlocks {
  private EarlyBlocks() {}

  public static void main(String[] args) throws IOException {
    long freed = ALLOCATE.allocateMemory(64);
    long moved = ALLOCATE.allocateMemory(64);
    FILL.setMemory(moved, 64, (byte) 42);
    System.out.println("allocated");
    System.in.read();

    FREE.freeMemory(freed);
    moved = REALLOCATE.reallocateMemory(moved, 1 << 20);
    FILL.setMemory(moved + 64, (1 << 20) - 64, (byte) 1);
    System.out.println("kept " + READ.getByte(moved + 63));
    FREE.freeMemory(moved);
    overrun();
  }

  /** Shows that the guards were in place. */
  private static void overrun() {
    long block = ALLOCATE.allocateMemory(13);
    FILL.setMemory(block, 14, (byte) 0);
    FREE.freeMemory(block);
  }
}
