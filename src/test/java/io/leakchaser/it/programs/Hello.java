package io.leakchaser.it.programs;

/** Prints one line. */
public final class Hello {
  public static void main(String[] args) {
    System.out.println("hello");
  }
}
