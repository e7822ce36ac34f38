package io.leakchaser.instrumentation.causes;

import java.util.List;
import java.util.Random;

/** Writes classes with a map in the field {@code held}, and a method {@code applyAsInt}. */
final class RandomSource {
  /** Each gives the map that is in place of its %s. The first ten can be followed. */
  private static final List<String> HOPS =
      List.of(
          "same(%s)",
          "(alias = %s)",
          "((Map<Integer, Integer>) (Object) %s)",
          "Objects.requireNonNull(%s)",
          "Collections.synchronizedMap(%s)",
          "(i < 0 ? new HashMap<Integer, Integer>() : %s)",
          "new Box(%s).map",
          "new Box(%s).get()",
          "remember(%s).alias",
          "generic(%s)",
          "Optional.of(%s).get()",
          "List.of(%s).get(0)",
          "((Map<Integer, Integer>) new Object[] {%s}[0])",
          "first(%s, null)",
          "new java.util.concurrent.atomic.AtomicReference<>(%s).get()",
          "supply(%s).get()",
          "((Map<Integer, Integer>) (any = %s))",
          "((Map<Integer, Integer>) keep(%s).any)",
          "Function.<Map<Integer, Integer>>identity().apply(%s)");

  private static final int FOLLOWED_HOPS = 10;
  private static final List<String> REMOVALS =
      List.of(
          "%s.remove(i);",
          "%s.keySet().remove(i);",
          "%s.values().removeIf(v -> v == i);",
          "%s.computeIfPresent(i, (k, v) -> null);",
          "List.of(i).forEach(%s::remove);",
          "var it = %s.entrySet().iterator(); it.next(); it.remove();",
          "var m = %s; Runnable r = () -> m.remove(i); r.run();");

  private final Random random;
  private int names;

  RandomSource(long seed) {
    random = new Random(seed);
  }

  /** The map goes from hand to hand, and then an entry is removed from it. */
  String removing(String name) {
    return type(name, "held.put(i, i);\n" + pick(REMOVALS).formatted(hops(HOPS)) + "\nreturn 0;");
  }

  /** The map goes through hands that can be followed, and is only read. */
  String reading(String name) {
    return type(
        name, "held.put(i, i);\nreturn " + hops(HOPS.subList(0, FOLLOWED_HOPS)) + ".get(i);");
  }

  /** Adding and removing, among all kinds of control flow. */
  String tangled(String name) {
    return type(
        name,
        "long sum = i;\nheld.put(i, i);\n"
            + statement(3)
            + statement(3)
            + "held.remove(i);\nreturn (int) sum;");
  }

  private String hops(List<String> hops) {
    String map = pick(List.of("held", "getHeld()"));
    for (int i = random.nextInt(3); i >= 0; i--) {
      map = pick(hops).formatted(map);
    }
    return map;
  }

  private String statement(int depth) {
    String test = "(sum + i) % " + (2 + random.nextInt(4)) + " == 0";
    String name = "v" + names++;
    return switch (random.nextInt(depth == 0 ? 8 : 15)) {
      case 0 -> "if (" + test + ") return (int) sum;\n";
      case 1 -> "if (" + test + ") throw new IllegalStateException();\n";
      case 2 -> "sum += 100 / (i % 5);\n";
      case 3 ->
          "sum += 1L + new StringBuilder(held.remove(i - 1) == null ? \"\" : \"a\").length();\n";
      case 4 -> "sum += held.merge(i + 1, 1, (a, b) -> a > 2 ? null : a + b) == null ? 1 : 2;\n";
      case 5 -> "if (held.size() > 6) held.clear();\n";
      case 6 -> "if (held.containsKey(i - 2)) sum += held.remove(i - 2);\n";
      case 7 -> "held.values().removeIf(" + name + " -> " + name + " % 7 == 0);\n";
      case 8, 9 ->
          "try {\n"
              + statement(depth - 1)
              + "} catch (RuntimeException "
              + name
              + ") {\n"
              + statement(depth - 1)
              + "}\n";
      case 10 -> "try {\n" + statement(depth - 1) + "} finally {\n" + statement(depth - 1) + "}\n";
      case 11 -> "synchronized (this) {\n" + statement(depth - 1) + statement(depth - 1) + "}\n";
      case 12 ->
          "for (int %s = 0; %<s < 2; %<s++) {\n".formatted(name) + statement(depth - 1) + "}\n";
      case 13 ->
          "switch (i % 3) {\ncase 0:\n"
              + statement(depth - 1)
              + "case 1:\n"
              + statement(depth - 1)
              + "}\n";
      default ->
          "if ("
              + test
              + ") {\n"
              + statement(depth - 1)
              + "} else {\n"
              + statement(depth - 1)
              + "}\n";
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static String type(String name, String body) {
    return """
        import java.util.*;
        import java.util.function.*;
        public class %1$s implements IntUnaryOperator {
          private final Map<Integer, Integer> held = new HashMap<>();
          private Map<Integer, Integer> alias;
          private Object any;
          record Box(Map<Integer, Integer> map) {
            Map<Integer, Integer> get() { return map; }
          }
          private Map<Integer, Integer> getHeld() { return held; }
          static Map<Integer, Integer> same(Map<Integer, Integer> map) { return map; }
          static <T> T generic(T value) { return value; }
          static <T> T first(T... values) { return values[0]; }
          static <T> Supplier<T> supply(T value) { return () -> value; }
          %1$s remember(Map<Integer, Integer> map) { alias = map; return this; }
          %1$s keep(Object value) { any = value; return this; }
          public String toString() { return held.toString(); }
          public int applyAsInt(int i) {
        %2$s
          }
        }
        """
        .formatted(name, body);
  }
}
