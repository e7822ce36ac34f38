package io.leakchaser.instrumentation.causes.flow;

import io.leakchaser.instrumentation.causes.program.Place;
import java.util.List;

/** A comparison in the code. Null and false are both written as the constant 0. */
public record Condition(Place place, Symbol left, Relation relation, Symbol right) {
  /** How the left side stands to the right. */
  public enum Relation {
    EQUAL,
    UNEQUAL,
    LESS,
    AT_LEAST,
    GREATER,
    AT_MOST;

    /** In the order of the JVM's jump instructions, where opposites are neighbours. */
    private static final List<Relation> OF_JUMPS = List.of(values());

    static Relation ofJump(int offset) {
      return OF_JUMPS.get(offset);
    }

    Relation opposite() {
      return ofJump(OF_JUMPS.indexOf(this) ^ 1);
    }
  }

  public Condition negated() {
    return new Condition(place, left, relation.opposite(), right);
  }
}
