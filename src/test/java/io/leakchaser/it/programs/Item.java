package io.leakchaser.it.programs;

/** What the scenarios leak. It refers to nothing, so each one is a single survivor. */
public class Item {
  int uses;

  public Item() {}

  void use() {
    uses++;
  }
}
