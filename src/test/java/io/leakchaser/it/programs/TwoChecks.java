package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Breaks an assertion before the first check, and mends it before the second. */
public final class TwoChecks {
  public static final String SECRET = "card 4111-1111";

  static final Map<String, Object> kept = new HashMap<>();

  public static void main(String[] args) throws IOException {
    keep();
    Checks.saveAs("first.json");
    kept.clear();
    keep();
    kept.clear();
    Checks.last();
  }

  static void keep() {
    Object secret = SECRET.toCharArray();
    kept.put(SECRET, secret);
    LeakChaser.assertDies(secret);
  }
}
