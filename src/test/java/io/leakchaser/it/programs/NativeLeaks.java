package io.leakchaser.it.programs;

import static io.leakchaser.it.programs.RawMemory.ALLOCATE;
import static io.leakchaser.it.programs.RawMemory.FREE;
import static io.leakchaser.it.programs.RawMemory.REALLOCATE;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Leaks native memory in each way or, given "fixed", does the same work and leaks nothing. */
public final class NativeLeaks {
  private static boolean fixed;

  private NativeLeaks() {}

  static final class Frames {
    static final List<ByteBuffer> sent = new ArrayList<>();
  }

  static final class Streams {
    static final List<Inflater> open = new ArrayList<>();
  }

  static final class Packers {
    static Deflater last;
  }

  static final class Ring {
    static final long[] blocks = new long[20];
  }

  public static void main(String[] args) throws IOException {
    fixed = args[0].equals("fixed");
    // Few enough of each size that all are tracked.
    for (int i = 0; i < 2_000; i++) {
      forgetBlock();
      keepBuffer();
      keepInflater();
      turnOver(i);
    }
    forgetOnce();
    keepDeflater();
    leaveToCleaners();
    allocateShared();
    useTheJdksOwnBuffers();
  }

  @Transaction
  static void forgetBlock() {
    long block = ALLOCATE.allocateMemory(1_000);
    if (fixed) {
      FREE.freeMemory(block);
    }
  }

  @Transaction
  static void keepBuffer() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(4_096);
    if (!fixed) {
      Frames.sent.add(buffer);
    }
  }

  @Transaction
  static void keepInflater() {
    Inflater inflater = new Inflater();
    if (fixed) {
      inflater.end();
    } else {
      Streams.open.add(inflater);
    }
  }

  @Transaction
  static void turnOver(int i) {
    int slot = i % Ring.blocks.length;
    FREE.freeMemory(Ring.blocks[slot]);
    Ring.blocks[slot] = ALLOCATE.allocateMemory(3_000);
  }

  @Transaction(mode = Mode.CHECK)
  static void forgetOnce() {
    long block = REALLOCATE.reallocateMemory(ALLOCATE.allocateMemory(7), 77);
    if (fixed) {
      FREE.freeMemory(block);
    }
  }

  @Transaction(mode = Mode.CHECK)
  static void keepDeflater() {
    Deflater deflater = new Deflater();
    if (fixed) {
      deflater.end();
    } else {
      Packers.last = deflater;
    }
  }

  @Transaction(mode = Mode.CHECK)
  static void leaveToCleaners() {
    for (int i = 0; i < 500; i++) {
      ByteBuffer.allocateDirect(1_000).put((byte) 1);
      new Inflater().reset();
    }
  }

  @Transaction(mode = Mode.CHECK)
  static void allocateShared() {
    LeakChaser.share(() -> ALLOCATE.allocateMemory(500));
  }

  /** The JDK keeps native buffers for each thread, for paths and for copying. */
  @Transaction(mode = Mode.CHECK)
  static void useTheJdksOwnBuffers() throws IOException {
    Path file = Files.write(Path.of("scratch"), new byte[5_000]);
    Files.readAllBytes(file);
  }
}
