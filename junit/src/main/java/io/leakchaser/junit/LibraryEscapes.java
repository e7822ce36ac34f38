package io.leakchaser.junit;

import java.util.Collections;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The escapes of libraries' objects into libraries' fields, which are mostly caches. */
final class LibraryEscapes {
  private final Libraries libraries;

  /** How many objects each holder keeps, by library. */
  private final Map<String, Map<String, Long>> counts = new TreeMap<>();

  LibraryEscapes(Libraries libraries) {
    this.libraries = libraries;
  }

  /** Returns false, and adds nothing, if the holder or the objects are the project's own. */
  boolean add(String holder, String className, long count) {
    Optional<String> library = libraries.of(TestOutcome.declaringClass(holder));
    if (library.isEmpty() || libraries.of(className).isEmpty()) {
      return false;
    }
    counts.computeIfAbsent(library.get(), name -> new HashMap<>()).merge(holder, count, Long::sum);
    return true;
  }

  String advice() {
    StringBuilder text =
        new StringBuilder(
            "Only libraries kept objects of this test, as their caches do on first use:\n");
    counts.forEach((library, holders) -> text.append(line(library, holders)));
    return text.append("Add warmup = 10 to @LeakTest to fill the caches first,")
        .append(" or repeat = 2_000 to fail only for what piles up.\n")
        .append("The findings in full are the cause of this failure.")
        .toString();
  }

  private static String line(String library, Map<String, Long> holders) {
    long objects = holders.values().stream().mapToLong(Long::longValue).sum();
    return String.format(
        Locale.ROOT,
        "  %s: %,d %s in %s%s\n",
        library,
        objects,
        objects == 1 ? "object" : "objects",
        Collections.max(holders.entrySet(), Map.Entry.comparingByValue()).getKey(),
        holders.size() == 1 ? "" : " and " + (holders.size() - 1) + " more");
  }
}
