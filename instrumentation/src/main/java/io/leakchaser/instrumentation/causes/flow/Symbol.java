package io.leakchaser.instrumentation.causes.flow;

import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.Place;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known of a value in the code. */
public sealed interface Symbol {
  // What a value depends on. One that depends on nothing is fit to be a limit.
  int ON_SIZE = 1;
  int ON_TIME = 2;
  int ON_ENTRY = 4;
  int ON_OTHER = 8;

  default int dependence() {
    return ON_OTHER;
  }

  default boolean dependsOn(int any) {
    return (dependence() & any) != 0;
  }

  /** The symbols that need no detail. */
  enum Plain implements Symbol {
    UNKNOWN(ON_OTHER),
    NULL(ON_OTHER),
    /** A reference from a ReferenceQueue, or something read from one. */
    COLLECTED(ON_OTHER),
    /** The container's number of entries. */
    SIZE(ON_SIZE),
    /** An entry that was come upon rather than asked for by its key, or something read from one. */
    ENTRY(ON_ENTRY);

    private final int dependence;

    Plain(int dependence) {
      this.dependence = dependence;
    }

    @Override
    public int dependence() {
      return dependence;
    }
  }

  /** A value of which only the dependence is known. */
  record Blend(int dependence) implements Symbol {}

  /** The container, or one of the levels above it. */
  record Part(int level, Form form) implements Symbol {}

  /** How a value stands for a level. */
  enum Form {
    ITSELF,
    /** Something through which it can be changed, such as its iterator. */
    VIEW,
    /** A copy, whose changes count if it then takes the original's place. */
    COPY,
    READ_ONLY,
    /** Some of its elements, as in a filtered stream. */
    SELECTION
  }

  /** An object that no other code has yet. The index is that of the instruction that made it. */
  record Fresh(int index) implements Symbol {}

  /** An argument of a method whose caller is not known. The receiver is number 0. */
  record Parameter(int index) implements Symbol {}

  /** What a look-up gave. */
  record Found(Place lookUp) implements Symbol {}

  /** A lambda or a method reference. */
  record Lambda(MemberRef body, boolean isStatic, List<Symbol> captured) implements Symbol {}

  /** A number in the code. */
  record Constant(double value) implements Symbol {
    @Override
    public int dependence() {
      return 0;
    }
  }

  /** The present time, in units of which a millisecond has so many. */
  record Now(double perMillisecond) implements Symbol {
    @Override
    public int dependence() {
      return ON_TIME;
    }
  }

  /** What fields lead to, from a class's statics or else from the target of a link. */
  record Stored(@Nullable String statics, int link, List<String> fields) implements Symbol {
    Stored then(String field) {
      List<String> longer = new ArrayList<>(fields);
      longer.add(field);
      return new Stored(statics, link, longer);
    }

    @Override
    public int dependence() {
      return 0;
    }
  }

  /** The operator is one of + - * and /. */
  record Computed(Symbol left, char operator, Symbol right, int depth) implements Symbol {
    static Symbol of(Symbol left, char operator, Symbol right) {
      int depth = 1 + Math.max(depthOf(left), depthOf(right));
      return depth > 8
          ? new Blend(left.dependence() | right.dependence())
          : new Computed(left, operator, right, depth);
    }

    private static int depthOf(Symbol symbol) {
      return symbol instanceof Computed computed ? computed.depth : 0;
    }

    @Override
    public int dependence() {
      return left.dependence() | right.dependence();
    }
  }

  /** A boolean that each of these conditions helps to make true. */
  record Truth(Set<Condition> conditions) implements Symbol {}

  /** What a value is where two ways meet. It may be the container if it is on either way. */
  static Symbol either(Symbol one, Symbol other) {
    if (one.equals(other) || other == Plain.NULL) {
      return one;
    } else if (one == Plain.NULL) {
      return other;
    } else if (one instanceof Part a && other instanceof Part b) {
      return a.level > b.level || (a.level == b.level && a.form.compareTo(b.form) < 0) ? a : b;
    } else if (one instanceof Part || other instanceof Part) {
      return one instanceof Part ? one : other;
    } else if (one instanceof Truth a && other instanceof Truth b) {
      Set<Condition> both = new LinkedHashSet<>(a.conditions);
      both.addAll(b.conditions);
      return new Truth(both);
    } else if (one instanceof Truth || other instanceof Truth) {
      return one instanceof Truth ? one : other;
    } else if (one instanceof Fresh && other instanceof Fresh) {
      return new Fresh(-1);
    }
    return new Blend(one.dependence() | other.dependence() | ON_OTHER);
  }
}
