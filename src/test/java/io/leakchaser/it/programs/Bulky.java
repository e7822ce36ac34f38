package io.leakchaser.it.programs;

/** An item with some data, for leaks whose few objects must add up to more than a few kilobytes. */
public final class Bulky extends Item {
  final byte[] data = new byte[500];
}
