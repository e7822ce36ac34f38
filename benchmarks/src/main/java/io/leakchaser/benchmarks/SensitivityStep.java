package io.leakchaser.benchmarks;

import io.leakchaser.Finding;
import io.leakchaser.LeakChaser;
import io.leakchaser.Transaction;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes the given megabytes of garbage while five leaks of different sizes grow, and prints the
 * holders that one check then finds.
 */
public final class SensitivityStep {
  private static final int REQUESTS = 1 << 17;
  private static final int OBJECT_BYTES = 128;
  private static final int ARRAY_HEADER_BYTES = 16;

  static volatile byte[] garbage = {};

  private SensitivityStep() {}

  // One class each, since holders in one object are merged into one finding.
  static final class Kb64 {
    static final List<byte[]> kept = new ArrayList<>();
  }

  static final class Kb256 {
    static final List<byte[]> kept = new ArrayList<>();
  }

  static final class Kb1024 {
    static final List<byte[]> kept = new ArrayList<>();
  }

  static final class Kb4096 {
    static final List<byte[]> kept = new ArrayList<>();
  }

  static final class Kb16384 {
    static final List<byte[]> kept = new ArrayList<>();
  }

  public static void main(String[] arguments) {
    long objects = (Long.parseLong(arguments[0]) << 20) / OBJECT_BYTES / REQUESTS;
    for (int i = 0; i < REQUESTS; i++) {
      request(i, objects);
    }
    LeakChaser.check().findings().stream().map(Finding::holder).forEach(System.out::println);
  }

  @Transaction
  static void request(int number, long objects) {
    int length = OBJECT_BYTES - ARRAY_HEADER_BYTES;
    for (long i = 0; i < objects; i++) {
      garbage = new byte[length];
    }
    if (isDue(number, 64)) {
      Kb64.kept.add(new byte[length]);
    }
    if (isDue(number, 256)) {
      Kb256.kept.add(new byte[length]);
    }
    if (isDue(number, 1_024)) {
      Kb1024.kept.add(new byte[length]);
    }
    if (isDue(number, 4_096)) {
      Kb4096.kept.add(new byte[length]);
    }
    if (isDue(number, 16_384)) {
      Kb16384.kept.add(new byte[length]);
    }
  }

  private static boolean isDue(int number, int kilobytes) {
    return number % (REQUESTS / (kilobytes * 1_024 / OBJECT_BYTES)) == 0;
  }
}
