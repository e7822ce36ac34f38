package io.leakchaser.it.programs;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;

/** Nearly all that it allocates is made by the JVM, as that gives up compiled frames. */
public final class Deoptimising {
  private static final int ROUNDS = 30;
  private static final int DEPTH = 3_000;
  private static final MutableCallSite SITE =
      new MutableCallSite(MethodHandles.constant(int.class, 0));
  private static final MethodHandle SETTING = SITE.dynamicInvoker();

  record Removed(long a, long b, long c, long d, long e, long f) {}

  public static void main(String[] args) throws Throwable {
    long sum = 0;
    for (int round = 1; round <= ROUNDS; round++) {
      for (int i = 0; i < 4; i++) {
        sum += descend(50, 0);
      }
      sum += descend(DEPTH, round);
    }
    System.out.println(sum);
  }

  static long descend(int depth, int newSetting) throws Throwable {
    Removed one = new Removed(depth, 1, 2, 3, 4, 5);
    Removed other = new Removed((int) SETTING.invokeExact(), 1, 2, 3, 4, 5);
    long below = depth == 0 ? change(newSetting) : descend(depth - 1, newSetting);
    return below + one.a + other.a;
  }

  static long change(int newSetting) {
    if (newSetting != 0) {
      SITE.setTarget(MethodHandles.constant(int.class, newSetting));
    }
    return 0;
  }
}
