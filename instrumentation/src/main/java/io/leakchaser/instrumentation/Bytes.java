package io.leakchaser.instrumentation;

import java.util.Arrays;

/**
 * A part of a class file that is being written. ASM's own buffer can be neither read nor patched.
 */
final class Bytes {
  private byte[] data;
  private int size;

  Bytes(int capacity) {
    data = new byte[capacity];
  }

  int size() {
    return size;
  }

  Bytes u1(int value) {
    reserve(1);
    data[size++] = (byte) value;
    return this;
  }

  Bytes u2(int value) {
    reserve(2);
    data[size++] = (byte) (value >> 8);
    data[size++] = (byte) value;
    return this;
  }

  Bytes u4(int value) {
    return u2(value >> 16).u2(value);
  }

  Bytes copy(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, data, size, to - from);
    size += to - from;
    return this;
  }

  Bytes copy(Bytes other) {
    return copy(other.data, 0, other.size);
  }

  /** Writes an attribute's name, and returns what {@link #endAttribute} needs. */
  int beginAttribute(int name) {
    return u2(name).u4(0).size;
  }

  void endAttribute(int body) {
    int end = size;
    size = body - 4;
    u4(end - body);
    size = end;
  }

  byte[] toArray() {
    return Arrays.copyOf(data, size);
  }

  private void reserve(int more) {
    if (size + more > data.length) {
      data = Arrays.copyOf(data, 2 * (size + more));
    }
  }
}
