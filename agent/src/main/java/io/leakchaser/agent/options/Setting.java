package io.leakchaser.agent.options;

import io.leakchaser.tracker.report.HostName;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * One option as the user gave it, and the ways to read its value.
 *
 * @param name as errors show it: "memory" or "-Dleakchaser.memory"
 */
record Setting(Option option, String name, String value) {
  private static final List<String> ON = List.of("on", "true", "yes");
  private static final List<String> OFF = List.of("off", "false", "no");

  /** A switch with no value is on, as in -Dleakchaser.debug. */
  boolean asSwitch() {
    String word = value.toLowerCase(Locale.ROOT);
    if (word.isEmpty() || ON.contains(word)) {
      return true;
    }
    if (OFF.contains(word)) {
      return false;
    }
    String nearest = Spelling.nearest(word, List.of("on", "off", "true", "false", "yes", "no"));
    throw wrong("on or off; did you mean " + option.label + "=" + nearest + "?");
  }

  String asOneOf(List<String> words) {
    String word = value.toLowerCase(Locale.ROOT);
    if (words.contains(word)) {
      return word;
    }
    String nearest = option.label + "=" + Spelling.nearest(word, words);
    throw wrong("one of " + String.join(", ", words) + "; did you mean " + nearest + "?");
  }

  List<String> asList() {
    List<String> items = Splitter.split(value, ';');
    if (items.isEmpty()) {
      throw expected("a value");
    }
    return items;
  }

  long asNumber(long least, long most) {
    try {
      long number = Long.parseLong(value.replace("_", ""));
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException e) {
      // The same message as for a number out of range.
    }
    throw expected(
        "a whole number from " + least + (most == Long.MAX_VALUE ? " up" : " to " + most));
  }

  long asBytes() {
    long bytes =
        switch (unit()) {
          case "", "b" -> times(1);
          case "k", "kb", "kib" -> times(1L << 10);
          case "m", "mb", "mib" -> times(1L << 20);
          case "g", "gb", "gib" -> times(1L << 30);
          case "t", "tb", "tib" -> times(1L << 40);
          default -> -1;
        };
    if (bytes < 1 << 20) {
      throw expected("a size of at least 1m, in k, m, g or t");
    }
    return bytes;
  }

  Duration asDuration(boolean zeroAllowed) {
    long nanos =
        switch (unit()) {
          case "ms" -> times(1_000_000L);
          case "", "s", "sec", "second", "seconds" -> times(1_000_000_000L);
          case "m", "min", "minute", "minutes" -> times(60_000_000_000L);
          case "h", "hour", "hours" -> times(3_600_000_000_000L);
          case "d", "day", "days" -> times(86_400_000_000_000L);
          default -> -1;
        };
    if (nanos < (zeroAllowed ? 0 : 1)) {
      throw expected(
          zeroAllowed ? "a time in ms, s, m, h or d" : "a time above 0, in ms, s, m, h or d");
    }
    return Duration.ofNanos(nanos);
  }

  Path asPath(String what, String home) {
    if (value.isEmpty()) {
      throw expected(what);
    }
    // No shell expands a tilde in the middle of an argument.
    String path =
        value.equals("~") || value.startsWith("~/") ? home.concat(value.substring(1)) : value;
    if (path.contains("%p")) {
      path = path.replace("%p", Long.toString(ProcessHandle.current().pid()));
    }
    if (path.contains("%h")) {
      path = path.replace("%h", host());
    }
    try {
      return Path.of(path);
    } catch (InvalidPathException e) {
      throw wrong(what + " (" + e.getReason() + ")");
    }
  }

  private String host() {
    String host = HostName.read();
    if (host == null) {
      throw wrong("no %h, as this system names its host only if the variable HOSTNAME is exported");
    }
    return HostName.asFileName(host);
  }

  private String unit() {
    return value.substring(amountLength()).strip().toLowerCase(Locale.ROOT);
  }

  /** Returns the amount in the given unit, or -1 if it is no number or too large. */
  private long times(long unit) {
    try {
      BigDecimal amount = new BigDecimal(value.substring(0, amountLength()));
      return amount.multiply(BigDecimal.valueOf(unit)).toBigInteger().longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      return -1;
    }
  }

  private int amountLength() {
    int length = 0;
    while (length < value.length() && "0123456789.".indexOf(value.charAt(length)) >= 0) {
      length++;
    }
    return length;
  }

  private OptionException expected(String what) {
    return wrong(what + ", as in " + option.example());
  }

  private OptionException wrong(String expectation) {
    String problem = value.isEmpty() ? "no value" : "bad value '" + value + "'";
    return new OptionException(problem + " for option " + name + ": expected " + expectation);
  }
}
