package io.leakchaser.tracker.graph;

/** Receives the references that leave one object. */
@FunctionalInterface
public interface ReferenceVisitor {
  /** {@code field} is a field's number, or a negative one such as {@link HeapGraph#ELEMENT}. */
  void visit(int field, int target);
}
