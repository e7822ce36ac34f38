package io.leakchaser;

import java.util.function.Supplier;

public final class LeakChaser {
  private LeakChaser() {}

  public static native boolean isActive();

  public static native void assertDies(Object object);

  public static native void assertDies(Object object, String message);

  public static native void assertDiesBefore(Object first, Object second);

  public static native void assertDiesBefore(Object first, Object second, String message);

  public static native void assertDiesBeforeAlloc(Object object, Object successor);

  public static native void assertDiesBeforeAlloc(Object object, Object successor, String message);

  public static native Region transaction(Object identifier);

  public static native Region transaction(Object identifier, Mode mode);

  public static native Region transaction(Mode mode);

  public static native Region share();

  public static native <T> T share(Supplier<T> supplier);

  public static native Report check();

  public static native Report checkGuards();
}
