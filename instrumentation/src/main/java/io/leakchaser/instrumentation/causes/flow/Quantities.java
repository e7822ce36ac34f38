package io.leakchaser.instrumentation.causes.flow;

import static java.util.Map.entry;

import io.leakchaser.instrumentation.causes.flow.Condition.Relation;
import io.leakchaser.instrumentation.causes.flow.Symbol.Computed;
import io.leakchaser.instrumentation.causes.flow.Symbol.Constant;
import io.leakchaser.instrumentation.causes.flow.Symbol.Now;
import io.leakchaser.instrumentation.causes.flow.Symbol.Stored;
import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.Place;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The table of calls that give numbers: clocks, times, boxes and atomic counters. Instants, dates
 * and durations are all taken as milliseconds.
 */
final class Quantities {
  private static final Constant ONE = new Constant(1);

  /** Libraries hide the clock behind interfaces of their own, with these names. */
  private static final Map<String, Now> CLOCKS =
      Map.ofEntries(
          entry("currentTimeMillis", new Now(1)),
          entry("milliseconds", new Now(1)),
          entry("millis", new Now(1)),
          entry("wallTime", new Now(1)),
          entry("nanoTime", new Now(1e6)),
          entry("nanoseconds", new Now(1e6)),
          entry("currentTimeNanos", new Now(1e6)),
          entry("monotonicTime", new Now(1e6)));

  private static final Map<String, Double> MILLISECONDS =
      Map.of(
          "nano", 1e-6, "micro", 1e-3, "milli", 1.0, "second", 1e3, "minute", 6e4, "hour", 36e5,
          "day", 864e5);
  private static final Pattern UNIT = Pattern.compile("nano|micro|milli|second|minute|hour|day");

  private Quantities() {}

  /** Null if the call is none of these. */
  static @Nullable Symbol of(Effects effects, Place place, MemberRef call, List<Symbol> operands) {
    String owner = call.owner();
    if (call.descriptor().equals("()J") && CLOCKS.containsKey(call.name())) {
      return CLOCKS.get(call.name());
    } else if (owner.startsWith("java/time/") || owner.equals("java/util/Date")) {
      return ofTime(place, call.name(), operands);
    } else if (owner.equals("java/util/concurrent/TimeUnit")
        && call.name().startsWith("to")
        && operands.size() == 2
        && operands.get(0) instanceof Stored unit
        && owner.equals(unit.statics())) {
      return scale(operands.get(1), unitIn(unit.fields().get(0)) / unitIn(call.name()));
    } else if (owner.matches("java/lang/(Integer|Long|Double|Number)") && operands.size() == 1) {
      Symbol value = operands.get(0);
      if (call.name().endsWith("Value")) {
        return value instanceof Stored box ? box.then("value") : value;
      }
      return call.name().equals("valueOf") ? value : null;
    } else if (owner.matches("java/util/concurrent/atomic/(AtomicInteger|AtomicLong|LongAdder)")
        && operands.get(0) instanceof Stored atomic) {
      return ofAtomic(
          effects, atomic.then(owner.endsWith("Adder") ? "base" : "value"), call.name(), operands);
    }
    return null;
  }

  private static Symbol ofAtomic(
      Effects effects, Stored value, String name, List<Symbol> operands) {
    String verb = name.toLowerCase(Locale.ROOT);
    Symbol last = operands.get(operands.size() - 1);
    if (verb.contains("crement")) {
      effects.change(value, Computed.of(value, verb.contains("increment") ? '+' : '-', ONE));
    } else if (verb.contains("add")) {
      effects.change(value, Computed.of(value, '+', last));
    } else if (verb.contains("set")) {
      effects.change(value, last);
    }
    return verb.contains("compare") ? Symbol.Plain.UNKNOWN : value;
  }

  private static @Nullable Symbol ofTime(Place place, String name, List<Symbol> operands) {
    if (name.equals("now") || name.equals("instant")) {
      return new Now(1);
    } else if (operands.size() == 1) {
      Symbol only = operands.get(0);
      if (name.equals("getTime")) {
        return only;
      }
      return scale(only, name.startsWith("of") ? unitIn(name) : 1 / unitIn(name));
    } else if (operands.size() != 2) {
      return null;
    }
    Symbol first = operands.get(0);
    Symbol second = operands.get(1);
    if (name.startsWith("plus") || name.startsWith("minus")) {
      boolean hasUnit = !name.equals("plus") && !name.equals("minus");
      return Computed.of(
          first,
          name.startsWith("plus") ? '+' : '-',
          hasUnit ? scale(second, unitIn(name)) : second);
    }
    return switch (name) {
      case "between" -> Computed.of(second, '-', first);
      case "compareTo" -> Computed.of(first, '-', second);
      case "isBefore", "before" ->
          new Symbol.Truth(Set.of(new Condition(place, first, Relation.LESS, second)));
      case "isAfter", "after" ->
          new Symbol.Truth(Set.of(new Condition(place, first, Relation.GREATER, second)));
      default -> null;
    };
  }

  /** The milliseconds in the unit that a name mentions, or NaN. */
  private static double unitIn(String name) {
    Matcher unit = UNIT.matcher(name.toLowerCase(Locale.ROOT));
    return unit.find() ? MILLISECONDS.getOrDefault(unit.group(), Double.NaN) : Double.NaN;
  }

  private static Symbol scale(Symbol value, double factor) {
    return Computed.of(value, '*', new Constant(factor));
  }

  static Symbol milliseconds(Stored duration) {
    return Computed.of(
        scale(duration.then("seconds"), 1e3), '+', scale(duration.then("nanos"), 1e-6));
  }

  /** As Collections.EMPTY_LIST, or the object of a Scala module such as Nil. */
  static boolean isEmptyConstant(Stored stored) {
    String name = stored.fields().get(0);
    return stored.statics() != null && (name.startsWith("EMPTY") || name.equals("MODULE$"));
  }
}
