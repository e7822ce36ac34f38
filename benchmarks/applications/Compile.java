// expect: silent
package compile;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A batch job: one run of javac over 3,000 generated classes, whose trees it keeps to the end. */
public final class Compile {
  private static final String SOURCE =
      """
      import java.util.*;
      import java.util.stream.*;
      public class Step%1$d {
        record Row(String name, int amount) {}
        private final List<Row> rows = new ArrayList<>();
        Map<String, Integer> totals(Step%2$d earlier) {
          return rows.stream()
              .filter(row -> row.amount() > %1$d)
              .collect(Collectors.toMap(Row::name, Row::amount, Integer::sum));
        }
      }
      """;

  private Compile() {}

  public static void main(String[] args) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-d", "classes"));
    for (int i = 0; i < 3_000; i++) {
      arguments.add(
          Files.writeString(Path.of("Step" + i + ".java"), SOURCE.formatted(i, i / 2)).toString());
    }
    // This ends with System.exit, as the javac command does.
    com.sun.tools.javac.Main.main(arguments.toArray(String[]::new));
  }
}
