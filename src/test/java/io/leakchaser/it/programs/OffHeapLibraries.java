package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Sends random bytes through Netty's buffers and, from JDK 22 on, arenas. "leaky" drops arenas. */
public final class OffHeapLibraries {
  private static boolean leaky;

  private OffHeapLibraries() {}

  public static void main(String[] args) {
    leaky = args.length > 0;
    long intact = IntStream.range(0, 3_000).parallel().filter(OffHeapLibraries::serve).count();
    System.out.println("intact: " + intact);
  }

  @Transaction
  static boolean serve(int seed) {
    Random random = new Random(seed);
    byte[] data = new byte[1 + random.nextInt(20_000)];
    random.nextBytes(data);
    return survives(PooledByteBufAllocator.DEFAULT.directBuffer(16), data)
        && survives(UnpooledByteBufAllocator.DEFAULT.directBuffer(16), data)
        && (Runtime.version().feature() < 22 || survivesArena(data, 1L << random.nextInt(10)));
  }

  private static boolean survives(ByteBuf buffer, byte[] data) {
    int half = data.length / 2;
    buffer.writeBytes(data, 0, half).writeBytes(data, half, data.length - half);
    byte[] back = new byte[data.length];
    buffer.readBytes(back).release();
    return Arrays.equals(data, back);
  }

  /** By reflection, as this is compiled for JDK 17. */
  private static boolean survivesArena(byte[] data, long alignment) {
    try {
      Class<?> arenas = Class.forName("java.lang.foreign.Arena");
      Class<?> segments = Class.forName("java.lang.foreign.MemorySegment");
      boolean automatic = data.length % 2 == 0;
      Object arena = arenas.getMethod(automatic ? "ofAuto" : "ofConfined").invoke(null);
      Object segment =
          arenas
              .getMethod("allocate", long.class, long.class)
              .invoke(arena, data.length, alignment);
      long address = (long) segments.getMethod("address").invoke(segment);
      ByteBuffer view = (ByteBuffer) segments.getMethod("asByteBuffer").invoke(segment);
      boolean same = view.put(data).flip().equals(ByteBuffer.wrap(data));
      if (!automatic && !leaky) {
        arenas.getMethod("close").invoke(arena);
      }
      return same && address % alignment == 0;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
