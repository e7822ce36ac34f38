package io.leakchaser.it.programs;

import io.leakchaser.Transaction;

/** Leaks eight million objects of 24 bytes, which nearly fill a heap of 280 MB. */
public final class Flood {
  public static final int OBJECTS = 8_000_000;

  record Link(Link next, long number) {}

  static Link newest;

  public static void main(String[] args) {
    for (int i = 0; i < OBJECTS; i++) {
      request(i);
    }
  }

  @Transaction
  static void request(int i) {
    newest = new Link(newest, i);
  }
}
