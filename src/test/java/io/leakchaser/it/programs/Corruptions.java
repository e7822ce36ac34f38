package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.RawMemory.ALLOCATE;
import static io.leakchaser.it.programs.RawMemory.FILL;
import static io.leakchaser.it.programs.RawMemory.FREE;
import static io.leakchaser.it.programs.RawMemory.READ;
import static io.leakchaser.it.programs.RawMemory.REALLOCATE;

import io.leakchaser.LeakChaser;
import java.nio.ByteBuffer;

/** Commits each fault that guards catch or, given "fixed", stays just within the rules. */
public final class Corruptions {
  /** Keeps a block for the check at exit to find. */
  static ByteBuffer kept;

  private static int excess;

  private Corruptions() {}

  private static native void fill(ByteBuffer buffer, int length);

  /** The arguments are "faulty" or "fixed" and, optionally, the JNI library. */
  public static void main(String[] args) {
    excess = args[0].equals("fixed") ? 0 : 1;
    if (args.length > 1) {
      System.load(args[1]);
      kept = ByteBuffer.allocateDirect(1_024);
      fill(kept, 1_024 + excess);
      return;
    }
    overrun();
    underrun();
    doubleFree();
    afterReallocation();
    betweenAllocations();
    farOverrun();
    afterFree();
    System.out.println("lived on");
  }

  private static void overrun() {
    long block = ALLOCATE.allocateMemory(13);
    FILL.setMemory(block, 13 + excess, (byte) 0);
    FREE.freeMemory(block);
  }

  private static void underrun() {
    long block = ALLOCATE.allocateMemory(64);
    FILL.setMemory(block - 4L * excess, 4, (byte) -1);
    FREE.freeMemory(block);
  }

  private static void doubleFree() {
    long block = ALLOCATE.allocateMemory(64);
    release(block);
    if (excess > 0) {
      FREE.freeMemory(block);
    }
  }

  private static void afterReallocation() {
    long block = REALLOCATE.reallocateMemory(0, 8);
    FILL.setMemory(block, 8, (byte) 42);
    block = REALLOCATE.reallocateMemory(block, 100);
    System.out.println("moved " + READ.getByte(block + 7) + ", aligned " + (block % 16 == 0));
    FILL.setMemory(block + 99 + excess, 1, (byte) 1);
    System.out.println("freed " + REALLOCATE.reallocateMemory(block, 0));
  }

  private static void betweenAllocations() {
    long block = ALLOCATE.allocateMemory(32);
    churn(100);
    FILL.setMemory(block + 31 + excess, 1, (byte) 1);
    churn(100);
    FREE.freeMemory(block);
  }

  /** Past the zone, into the C library's own books; freeing that block would abort the JVM. */
  private static void farOverrun() {
    long block = ALLOCATE.allocateMemory(48);
    FILL.setMemory(block, 48 + 64L * excess, (byte) 1);
    FREE.freeMemory(block);
    churn(10_000);
  }

  private static void afterFree() {
    long block = ALLOCATE.allocateMemory(64);
    FILL.setMemory(block + 20, 1, (byte) 1);
    release(block);
    int before = LeakChaser.checkGuards().findings().size();
    if (excess > 0) {
      FILL.setMemory(block + 20, 1, (byte) 1);
    }
    System.out.println("new findings: " + (LeakChaser.checkGuards().findings().size() - before));
  }

  private static void release(long block) {
    FREE.freeMemory(block);
  }

  private static void churn(int blocks) {
    for (int i = 0; i < blocks; i++) {
      FREE.freeMemory(ALLOCATE.allocateMemory(16));
    }
  }
}
