package io.leakchaser.instrumentation.causes.flow;

import io.leakchaser.instrumentation.causes.program.Place;

/** A comparison in the code. Null and false are both written as the constant 0. */
public record Condition(Place place, Symbol left, Relation relation, Symbol right) {
  /** In the order of the JVM's jump instructions, where opposites are neighbours. */
  public enum Relation {
    EQUAL,
    UNEQUAL,
    LESS,
    AT_LEAST,
    GREATER,
    AT_MOST
  }

  @SuppressWarnings("EnumOrdinal") // The order is the JVM's.
  public Condition negated() {
    return new Condition(place, left, Relation.values()[relation.ordinal() ^ 1], right);
  }
}
