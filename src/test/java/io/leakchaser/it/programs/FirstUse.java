package io.leakchaser.it.programs;

import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.lang.reflect.Method;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Uses parts of the JDK for the first time inside a CHECK transaction, and keeps nothing. */
public final class FirstUse {
  public static void main(String[] args) throws Exception {
    System.out.println("characters: " + work());
    Checks.last();
  }

  @Transaction(mode = Mode.CHECK)
  static int work() throws ReflectiveOperationException {
    String formatted = String.format("%s %,d %.2f %tF", "text", 1_234_567, 0.5, 0L);
    String streamed =
        Stream.of("b", "a", "b")
            .sorted()
            .collect(Collectors.groupingBy(s -> s, Collectors.counting()))
            .toString();
    String replaced =
        Pattern.compile("(?i)(?<word>\\p{L}+)\\s").matcher(formatted).replaceAll("${word}");
    Method use = Item.class.getDeclaredMethod("use");
    // Enough calls for JDK 17 to generate its accessor classes.
    for (int i = 0; i < 40; i++) {
      use.invoke(Item.class.getConstructor().newInstance());
    }
    int uses = Item.class.getDeclaredField("uses").getInt(new Item());
    return streamed.length() + replaced.length() + uses;
  }
}
