package io.leakchaser.hook.invoke;

/** A stand-in for the JDK's class, whose name shading gives it. It is left out of the jar. */
final class MethodHandleImpl {
  private MethodHandleImpl() {}

  /** True only in code from the optimising compiler. */
  static boolean isCompileConstant(Object value) {
    return false;
  }

  /** Makes the optimising compiler take these counts of false and true for a branch's profile. */
  static boolean profileBoolean(boolean result, int[] counts) {
    return result;
  }
}
