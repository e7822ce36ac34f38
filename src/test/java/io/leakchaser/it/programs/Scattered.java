package io.leakchaser.it.programs;

import java.lang.reflect.Field;

/** After a quiet minute, it quickly spreads 100 MB over all the static fields of a given class. */
public final class Scattered {
  private static final int QUIET_MILLIS = 65_000;
  private static final int ROUNDS = 100;
  private static final int BYTES_OF_A_ROUND = 1_000_000;

  static volatile Object garbage;

  private record Link(Object payload, Object previous) {}

  private Scattered() {}

  public static void main(String[] arguments) throws Exception {
    Field[] fields = Class.forName(arguments[0]).getFields();
    for (int millis = 0; millis < QUIET_MILLIS; millis += 100) {
      garbage = new byte[100_000];
      Thread.sleep(100);
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (Field field : fields) {
        field.set(null, new Link(new byte[BYTES_OF_A_ROUND / fields.length], field.get(null)));
      }
      Thread.sleep(50);
    }
  }
}
