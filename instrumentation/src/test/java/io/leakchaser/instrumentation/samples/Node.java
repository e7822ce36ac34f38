package io.leakchaser.instrumentation.samples;

import java.util.ArrayList;
import java.util.List;

/** What generated code constructs. It keeps its own record of that, to compare with the hook's. */
public class Node {
  public static final List<Object> MADE = new ArrayList<>();

  public int value;
  public long wide;

  public Node(int value) {
    this.value = value;
    MADE.add(this);
  }

  public Node() {
    this(7);
  }

  public Node(long wide, Node other) {
    this((int) wide * 31 + other.value);
  }

  public Node(Node first, double middle, Node last) {
    this(first.value * 17 + (int) middle - last.value);
  }
}
