package io.leakchaser.hook.invoke;

import io.leakchaser.hook.vm.ForceInline;

/**
 * Tells the JIT that a branch is seldom taken. The hooks are always armed while it gathers its
 * profiles, so it would lay the application's hot code out around calls that soon become rare.
 */
public final class LeakChaserOdds {
  private static final int[] FALSE_AND_TRUE = {10_000, 1};

  private LeakChaserOdds() {}

  @ForceInline
  public static boolean rarely(boolean condition) {
    // Anywhere but in optimised code, profileBoolean would add the real outcomes to the counts.
    return MethodHandleImpl.isCompileConstant(FALSE_AND_TRUE)
        ? MethodHandleImpl.profileBoolean(condition, FALSE_AND_TRUE)
        : condition;
  }
}
