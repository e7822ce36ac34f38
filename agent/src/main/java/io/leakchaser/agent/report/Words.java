package io.leakchaser.agent.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Numbers and names as people read them, the same in every locale. */
final class Words {
  private static final List<String> UNITS = List.of("KB", "MB", "GB", "TB", "PB", "EB");

  private Words() {}

  static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Keeps two digits of a small amount: a leak on one path in 200 must not read as 0. */
  static String amount(double amount) {
    if (amount >= 10 || !Double.isFinite(amount)) {
      return number(Math.round(amount));
    }
    return BigDecimal.valueOf(amount)
        .round(new MathContext(2))
        .stripTrailingZeros()
        .toPlainString();
  }

  static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  static String bytes(double bytes) {
    if (Math.round(bytes) < 1024) {
      String amount = amount(bytes);
      return amount + (amount.equals("1") ? " byte" : " bytes");
    }
    double scaled = bytes / 1024;
    int unit = 0;
    while (Math.round(scaled) >= 1024 && unit < UNITS.size() - 1) {
      scaled /= 1024;
      unit++;
    }
    return amount(scaled) + " " + UNITS.get(unit);
  }

  static String percent(long part, long whole) {
    double percent = 100.0 * part / Math.max(1, whole);
    return percent < 0.1 ? "under 0.1%" : amount(percent) + "%";
  }

  static String share(long bytes, long whole) {
    return bytes((double) bytes) + ", " + percent(bytes, whole);
  }

  /** The width of a bar, as a percentage for CSS. */
  static String width(long part, long whole) {
    return String.format(
        Locale.ROOT, "%.1f", Math.max(0, Math.min(100, 100.0 * part / Math.max(1, whole))));
  }

  static String duration(double seconds) {
    if (seconds < 120) {
      return count(Math.round(seconds), "second");
    }
    if (seconds < 2 * 3_600) {
      return count(Math.round(seconds / 60), "minute");
    }
    long hours = Math.round(seconds / 3_600);
    return hours < 48 ? count(hours, "hour") : count(Math.round(hours / 24.0), "day");
  }

  /** Turns 2011-06-04T09:30:00Z into 2011-06-04 09:30:00 UTC. */
  static String time(String iso) {
    return iso.replaceFirst("^([-\\d]+)T([:.\\d]+)Z$", "$1 $2 UTC");
  }

  /** One argument for a POSIX shell, in quotes if it needs them. */
  static String shellWord(String text) {
    return text.matches("[\\w.=-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  static String simpleName(String className) {
    return className.substring(className.lastIndexOf('.') + 1);
  }

  /** Spells out, as Java would, what could break a line, drive a terminal or reorder text. */
  static String inert(String text) {
    StringBuilder inert = new StringBuilder();
    text.codePoints().forEach(c -> inert.append(inert(c)));
    return inert.toString();
  }

  private static String inert(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE ->
          switch (c) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default -> String.format(Locale.ROOT, "\\u%04x", c);
          };
      default -> Character.toString(c);
    };
  }
}
