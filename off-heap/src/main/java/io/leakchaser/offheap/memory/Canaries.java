package io.leakchaser.offheap.memory;

import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the bytes that nothing else may change.
 *
 * <pre>
 *   base          address       address + size
 *    | zone        | block       | zone        |
 * </pre>
 */
final class Canaries {
  /** What malloc aligns to. A zone is a multiple of it, so that the block is aligned alike. */
  private static final int ALIGNMENT = 16;

  private static final byte POISON = (byte) 0xDD;
  private static final long POISON_WORD = 0xDDDD_DDDD_DDDD_DDDDL;
  private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;

  /** The first and the last changed byte, counted from the block's start. */
  record Damage(long first, long last) {}

  final int zone;
  private final Memory memory;
  private final long mostPoison;
  private final byte[] poison = new byte[4_096];

  Canaries(Memory memory, int zone, long mostPoison) {
    this.memory = memory;
    this.zone = (zone + ALIGNMENT - 1) & -ALIGNMENT;
    this.mostPoison = mostPoison;
    Arrays.fill(poison, POISON);
  }

  void surround(long address, long size) {
    long canary = canary(address);
    for (int offset = 0; offset < zone; offset += Long.BYTES) {
      memory.putLong(address - zone + offset, canary);
      memory.putLong(address + size + offset, canary);
    }
  }

  void poison(GuardedBlock block) {
    long length = Math.min(block.size, mostPoison);
    for (long done = 0; done < length; done += poison.length) {
      memory.write(block.address + done, poison, (int) Math.min(poison.length, length - done));
    }
  }

  @Nullable Damage before(GuardedBlock block) {
    return inZone(block.address, -zone);
  }

  @Nullable Damage after(GuardedBlock block) {
    return inZone(block.address, block.size);
  }

  @Nullable Damage inPoison(GuardedBlock block) {
    long length = Math.min(block.size, mostPoison);
    long changed = 0;
    long done = 0;
    // In parts, since the JIT unrolls only a loop that counts an int.
    while (length - done >= Long.BYTES) {
      int words = (int) Math.min(1 << 20, (length - done) / Long.BYTES);
      changed |= changedBits(block.address + done, words, POISON_WORD);
      done += (long) words * Long.BYTES;
    }
    for (; done < length; done++) {
      changed |= memory.getByte(block.address + done) ^ POISON;
    }
    return changed == 0 ? null : locate(block.address, 0, length, POISON_WORD);
  }

  private @Nullable Damage inZone(long address, long start) {
    long canary = canary(address);
    long changed = changedBits(address + start, zone / Long.BYTES, canary);
    return changed == 0 ? null : locate(address, start, zone, canary);
  }

  private long changedBits(long address, int words, long expected) {
    long changed = 0;
    for (int word = 0; word < words; word++) {
      changed |= memory.getLong(address + (long) word * Long.BYTES) ^ expected;
    }
    return changed;
  }

  /**
   * Each byte is from 0x80 to 0xBF, so never zero, -1 or ASCII. They depend on the address, so that
   * copying too much from one block to another shows.
   */
  private static long canary(long address) {
    long mixed = address * 0x9E3779B97F4A7C15L;
    return ((mixed ^ (mixed >>> 32)) & 0x3F3F_3F3F_3F3F_3F3FL) | 0x8080_8080_8080_8080L;
  }

  private Damage locate(long address, long start, long length, long word) {
    long first = 0;
    long last = length - 1;
    while (first < last && memory.getByte(address + start + first) == byteOf(word, first)) {
      first++;
    }
    while (last > first && memory.getByte(address + start + last) == byteOf(word, last)) {
      last--;
    }
    return new Damage(start + first, start + last);
  }

  private static byte byteOf(long word, long offset) {
    int index = (int) (offset % Long.BYTES);
    return (byte) (word >>> (Byte.SIZE * (LITTLE_ENDIAN ? index : Long.BYTES - 1 - index)));
  }
}
