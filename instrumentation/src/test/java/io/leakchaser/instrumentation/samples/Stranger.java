package io.leakchaser.instrumentation.samples;

/** Accesses a field from outside its nest. */
final class Stranger {
  private Stranger() {}

  static void write(Probed.Item item) {
    item.wide = 5;
  }
}
