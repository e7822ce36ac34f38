package io.leakchaser.instrumentation.causes.flow;

import io.leakchaser.instrumentation.causes.flow.Symbol.Part;
import io.leakchaser.instrumentation.causes.flow.Symbol.Stored;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What one method does when it is called with certain arguments. */
public final class Trace {
  /** Why the uses that were found may not be all. */
  public enum Doubt {
    /** Code that was not read may have the container. */
    ESCAPES,
    /** The container is of a kind that may remove entries by itself. */
    HAS_OWN_RULES
  }

  /** A jump that is taken, or a predicate that holds, on a condition. */
  public record Decision(int index, Condition condition) {}

  /** How a number in a field is changed. */
  public enum Change {
    PLUS_ONE,
    PLUS_SOME,
    MINUS,
    RESET,
    /** It is given a value that depends on its old one or on the container's size. */
    DERIVED
  }

  /** One change of one field. */
  public record Write(Stored field, Change change) {}

  /** A method makes one of its arguments a level. */
  record Setter(int level, int argument) {}

  public final MethodCode code;
  public final List<Decision> decisions = new ArrayList<>();
  final Map<MemberRef, Setter> setters = new LinkedHashMap<>();
  Symbol result = Symbol.Plain.NULL;

  // These include what its callees do.
  public final Set<Write> writes = new LinkedHashSet<>();
  final Set<Use> uses = new LinkedHashSet<>();
  final Set<Use> usesOfCopies = new LinkedHashSet<>();
  final Map<MemberRef, Part> aliases = new LinkedHashMap<>();
  final Set<Doubt> doubts = EnumSet.noneOf(Doubt.class);
  boolean storesCopy;
  boolean refills;

  Trace(MethodCode code) {
    this.code = code;
  }

  public Symbol result() {
    return result;
  }

  void include(Trace callee, UnaryOperator<Use> asSeenHere) {
    writes.addAll(callee.writes);
    callee.uses.stream().map(asSeenHere).forEach(uses::add);
    callee.usesOfCopies.stream().map(asSeenHere).forEach(usesOfCopies::add);
    aliases.putAll(callee.aliases);
    doubts.addAll(callee.doubts);
    storesCopy |= callee.storesCopy;
    refills |= callee.refills;
  }
}
