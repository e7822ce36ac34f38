package io.leakchaser.instrumentation.samples;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Each static method returns a new object, made in its own way. */
public class Forms implements Cloneable {
  private static final Object[] SOURCE = {"a", "b"};

  public static int number = 1000;

  public Forms() {}

  public Forms(Object argument) {}

  // These have their site in this class.

  public static Object plain() {
    return new Forms();
  }

  public static Object branchInArguments() {
    return new Forms(number > 0 ? "a" : new Object());
  }

  /** javac moves the uninitialised object to local variables around the try. */
  public static Object tryInArguments() {
    return new Forms(
        switch (number) {
          case 0 -> "a";
          default -> {
            try {
              yield Integer.parseInt("x");
            } catch (NumberFormatException e) {
              yield "b";
            }
          }
        });
  }

  public static Object primitiveArray() {
    return new long[3];
  }

  public static Object objectArray() {
    return new String[3];
  }

  public static Object multiArray() {
    return new int[2][3];
  }

  public static Object rowOfMultiArray() {
    return (new int[2][3][4][])[1][2];
  }

  public static Object arrayClone() {
    return SOURCE.clone();
  }

  public static Object superClone() throws CloneNotSupportedException {
    return new Forms().clone();
  }

  public static Object copyOf() {
    return Arrays.copyOf(SOURCE, 3);
  }

  public static Object typedCopyOf() {
    return Arrays.copyOf(SOURCE, 3, String[].class);
  }

  public static Object copyOfRange() {
    return Arrays.copyOfRange(SOURCE, 0, 1);
  }

  public static Object reflectiveArray() {
    return Array.newInstance(int.class, 3);
  }

  @SuppressWarnings("UnnecessaryStringBuilder")
  public static Object builderString() {
    return new StringBuilder().append(number).append('x').toString();
  }

  public static Object concatenation() {
    return "n" + number;
  }

  public static Object capturingLambda() {
    int captured = number;
    return (Supplier<Integer>) () -> captured;
  }

  public static Object returnedBuilder() {
    StringBuilder builder = new StringBuilder();
    return builder.append(number);
  }

  public static Object builderFromEitherBranch() {
    StringBuilder other = new StringBuilder();
    return (number < 0 ? other : new StringBuilder()).append(1);
  }

  // These have it in the JDK, or in a lambda's class.

  public static Object boxedInt() {
    return number;
  }

  public static Object boxedLong() {
    return (long) number;
  }

  public static Object boxedDouble() {
    return (double) number;
  }

  public static Object reflection() throws ReflectiveOperationException {
    return Forms.class.getConstructor().newInstance();
  }

  public static Object methodHandle() throws Throwable {
    return MethodHandles.lookup().unreflectConstructor(Forms.class.getConstructor()).invoke();
  }

  public static Object constructorReference() {
    Supplier<Object> supplier = Forms::new;
    return supplier.get();
  }

  public static Object stringConcat() {
    return "a".concat("b");
  }

  public static Object formatted() {
    return String.format("%d.", number);
  }

  public static Object jdkFactory() {
    return List.of(1, 2, 3);
  }

  // These return what is not new, or make what is not worth hearing.

  public static Object constantLambda() {
    return (Runnable) () -> {};
  }

  public static Object loneBoolean() {
    return "" + (number > 0);
  }

  public static int confinedBuilder() {
    StringBuilder builder = new StringBuilder();
    for (int i = 0; i < 3; i++) {
      builder.append(i).append(',');
    }
    return builder.length();
  }

  public static Object[] grow(Object[] source) {
    return Arrays.copyOf(source, 2 * source.length);
  }

  @Override
  public Object clone() throws CloneNotSupportedException {
    return super.clone();
  }
}
