package io.leakchaser.tracker.regions;

import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns stacks into text, which keeps no class alive, and leaves our own frames out. */
public final class Stacks {
  private static final int DEEPEST = 32;
  private static final int DEEPEST_FOR_ASSERTIONS = 8;

  private Stacks() {}

  public static String[] read(Throwable taken) {
    return read(taken, DEEPEST);
  }

  /** No stream: this runs often enough to spoil the JIT's profile of the application's streams. */
  public static String[] read(Throwable taken, int depth) {
    return text(taken.getStackTrace(), depth, null);
  }

  /** From the method that made the object outwards. The stack was taken in its constructor. */
  public static String[] ofCreation(StackTraceElement[] stack, Object object) {
    return text(stack, DEEPEST, object);
  }

  private static String[] text(StackTraceElement[] all, int depth, @Nullable Object made) {
    int first = 0;
    while (first < all.length
        && (isOurs(all[first].getClassName()) || constructs(all[first], made))) {
      first++;
    }
    String[] frames = new String[Math.min(depth, all.length - first)];
    for (int i = 0; i < frames.length; i++) {
      frames[i] = text(all[first + i]);
    }
    return frames;
  }

  private static boolean constructs(StackTraceElement frame, @Nullable Object made) {
    Class<?> type =
        made == null || !frame.getMethodName().equals("<init>") ? null : made.getClass();
    while (type != null && !type.getName().equals(frame.getClassName())) {
      type = type.getSuperclass();
    }
    return type != null;
  }

  public static String[] ofApiCall() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .dropWhile(frame -> isOurs(frame.getClassName()))
                    .limit(DEEPEST_FOR_ASSERTIONS)
                    .map(frame -> text(frame.toStackTraceElement()))
                    .toArray(String[]::new));
  }

  /** The method that called the API, as a transaction's name. */
  static String caller() {
    return StackWalker.getInstance()
        .walk(frames -> frames.dropWhile(frame -> isOurs(frame.getClassName())).findFirst())
        .map(frame -> frame.getClassName() + "#" + frame.getMethodName())
        .orElse("(unknown)");
  }

  /** Whether the method that called the API is further up the stack too. */
  static boolean isCallerRecursive() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).walk(new Recursion());
  }

  private static final class Recursion implements Function<Stream<StackFrame>, Boolean> {
    @Override
    public Boolean apply(Stream<StackFrame> stack) {
      StackFrame caller = null;
      for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
        StackFrame frame = frames.next();
        if (caller == null) {
          caller = isOurs(frame.getClassName()) ? null : frame;
        } else if (frame.getDeclaringClass() == caller.getDeclaringClass()
            && frame.getMethodName().equals(caller.getMethodName())
            && frame.getDescriptor().equals(caller.getDescriptor())) {
          return true;
        }
      }
      return false;
    }
  }

  /** Some of our objects are made before a thread can be marked as being in our code. */
  public static boolean isMadeByUs(String[] stack) {
    return isOurs(firstOutsideJdk(stack));
  }

  /** The same for all that one line of the JDK allocates for one line outside it. */
  public static int keyOfSite(String[] stack) {
    return stack.length == 0 ? 0 : 31 * stack[0].hashCode() + firstOutsideJdk(stack).hashCode();
  }

  private static String firstOutsideJdk(String[] stack) {
    for (String frame : stack) {
      if (!frame.startsWith("java.") && !frame.startsWith("jdk.") && !frame.startsWith("sun.")) {
        return frame;
      }
    }
    return "";
  }

  /** Of a class's name, or of a frame. */
  public static boolean isOurs(String name) {
    return name.startsWith("io.leakchaser.tracker.")
        || name.startsWith("io.leakchaser.agent.")
        || name.startsWith("io.leakchaser.offheap.")
        || name.startsWith("java.lang.LeakChaser")
        || name.startsWith("io.leakchaser.Bridge")
        || name.startsWith("io.leakchaser.GuardBridge")
        || name.startsWith("io.leakchaser.LeakChaser");
  }

  private static String text(StackTraceElement frame) {
    StringBuilder text = new StringBuilder(frame.getClassName());
    text.append('.').append(frame.getMethodName()).append('(');
    text.append(frame.getFileName() == null ? "Unknown Source" : frame.getFileName());
    if (frame.getLineNumber() >= 0) {
      text.append(':').append(frame.getLineNumber());
    }
    return text.append(')').toString();
  }
}
