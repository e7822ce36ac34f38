package io.leakchaser.offheap.memory;

/** The C heap, below the hooks. No address has to be aligned. */
public interface Memory {
  /** Returns 0 if there is no room. */
  long allocate(long bytes);

  void free(long address);

  long getLong(long address);

  void putLong(long address, long value);

  byte getByte(long address);

  void write(long address, byte[] bytes, int length);

  void copy(long from, long to, long bytes);
}
