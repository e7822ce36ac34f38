package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.RawMemory.UNSAFE;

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
    long block = UNSAFE.allocateMemory(13);
    UNSAFE.setMemory(block, 13 + excess, (byte) 0);
    UNSAFE.freeMemory(block);
  }

  private static void underrun() {
    long block = UNSAFE.allocateMemory(64);
    UNSAFE.putInt(block - 4 * excess, -1);
    UNSAFE.freeMemory(block);
  }

  private static void doubleFree() {
    long block = UNSAFE.allocateMemory(64);
    release(block);
    if (excess > 0) {
      UNSAFE.freeMemory(block);
    }
  }

  private static void afterReallocation() {
    long block = UNSAFE.reallocateMemory(0, 8);
    UNSAFE.putLong(block, 42);
    block = UNSAFE.reallocateMemory(block, 100);
    System.out.println("moved " + UNSAFE.getLong(block) + ", aligned " + (block % 16 == 0));
    UNSAFE.putByte(block + 99 + excess, (byte) 1);
    System.out.println("freed " + UNSAFE.reallocateMemory(block, 0));
  }

  private static void betweenAllocations() {
    long block = UNSAFE.allocateMemory(32);
    churn(100);
    UNSAFE.putByte(block + 31 + excess, (byte) 1);
    churn(100);
    UNSAFE.freeMemory(block);
  }

  /** Past the zone, into the C library's own books; freeing that block would abort the JVM. */
  private static void farOverrun() {
    long block = UNSAFE.allocateMemory(48);
    UNSAFE.setMemory(block, 48 + 64 * excess, (byte) 1);
    UNSAFE.freeMemory(block);
    churn(10_000);
  }

  private static void afterFree() {
    long block = UNSAFE.allocateMemory(64);
    UNSAFE.putByte(block + 20, (byte) 1);
    release(block);
    int before = LeakChaser.checkGuards().findings().size();
    if (excess > 0) {
      UNSAFE.putByte(block + 20, (byte) 1);
    }
    System.out.println("new findings: " + (LeakChaser.checkGuards().findings().size() - before));
  }

  private static void release(long block) {
    UNSAFE.freeMemory(block);
  }

  private static void churn(int blocks) {
    for (int i = 0; i < blocks; i++) {
      UNSAFE.freeMemory(UNSAFE.allocateMemory(16));
    }
  }
}
