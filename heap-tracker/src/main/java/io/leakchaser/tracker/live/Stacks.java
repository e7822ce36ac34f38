package io.leakchaser.tracker.live;

/** Turns stacks into text, which keeps no class alive, and leaves our own frames out. */
final class Stacks {
  private static final int DEEPEST = 32;
  private static final int DEEPEST_FOR_ASSERTIONS = 8;

  private Stacks() {}

  static String[] read(Throwable taken) {
    return read(taken, DEEPEST);
  }

  /** No stream: this runs often enough to spoil the JIT's profile of the application's streams. */
  static String[] read(Throwable taken, int depth) {
    StackTraceElement[] all = taken.getStackTrace();
    int first = 0;
    while (first < all.length && isOurs(all[first].getClassName())) {
      first++;
    }
    String[] frames = new String[Math.min(depth, all.length - first)];
    for (int i = 0; i < frames.length; i++) {
      frames[i] = text(all[first + i]);
    }
    return frames;
  }

  static String[] ofApiCall() {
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

  /** Some of our objects are made before a thread can be marked as being in our code. */
  static boolean isMadeByUs(String[] stack) {
    return isOurs(firstOutsideJdk(stack));
  }

  /** The same for all that one line allocates on behalf of one class outside the JDK. */
  static int keyOfCallingClass(String[] stack) {
    String caller = firstOutsideJdk(stack);
    String callingClass = caller.substring(0, caller.lastIndexOf('.', caller.indexOf('(')) + 1);
    return stack.length == 0 ? 0 : 31 * stack[0].hashCode() + callingClass.hashCode();
  }

  private static String firstOutsideJdk(String[] stack) {
    for (String frame : stack) {
      if (!frame.startsWith("java.") && !frame.startsWith("jdk.") && !frame.startsWith("sun.")) {
        return frame;
      }
    }
    return "";
  }

  private static boolean isOurs(String type) {
    return type.startsWith("io.leakchaser.tracker.")
        || type.startsWith("io.leakchaser.agent.")
        || type.startsWith("io.leakchaser.offheap.")
        || type.equals("java.lang.LeakChaserHook")
        || type.equals("io.leakchaser.Bridge")
        || type.equals("io.leakchaser.LeakChaser");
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
