package io.leakchaser.hook;

import io.leakchaser.hook.vm.DontInline;
import io.leakchaser.hook.vm.ForceInline;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one class that rewritten code calls. It runs inside the JDK's own code, so it has no locks,
 * lambdas, string concatenation or logging.
 *
 * <p>A site is a hash of an allocating instruction's place in its class.
 */
@SuppressWarnings("NonFinalStaticField") // The agent's static state is here and nowhere else.
public final class LeakChaserHook {
  /** Arrays from this length on are sampled by their length, since one of them may be growing. */
  public static final int LONG_ARRAY = 256;

  public static volatile LeakChaserListener listener = new LeakChaserListener();

  /**
   * Whether allocations are passed to the listener. Not volatile: the JIT must be free to merge the
   * reads.
   */
  public static boolean armed;

  /** Whether lambdas report their use. Their probes cannot be taken off, only silenced. */
  public static boolean probingLambdas;

  /** Whether a hook has ever failed, which shows that the application may run out of stack. */
  public static boolean hasFailed;

  private static final int STRONG_CLASS = 4;
  private static final int FRAMES_TO_CLOSE_A_REGION = 100;

  private LeakChaserHook() {}

  // These are inlined at every site, so each is one test and one call.

  @ForceInline
  public static void allocated(@Nullable Object object, int site) {
    if (armed) {
      hear(object, site);
    }
  }

  @ForceInline
  public static void allocatedByHandle(Object object, int site) {
    // Every capturing lambda is made by a method handle, but is reported at its own site.
    if (armed && !object.getClass().isHidden()) {
      hear(object, site);
    }
  }

  @ForceInline
  public static void allocatedArray(Object array, int length, int site) {
    if (armed) {
      hearArray(array, length, site);
    }
  }

  /** The inner arrays that {@code new int[2][3]} makes, down to the given number of dimensions. */
  public static void allocatedRows(Object array, int dimensions, int site) {
    if (armed && dimensions > 1) {
      for (Object row : (Object[]) array) {
        hear(row, site);
        allocatedRows(row, dimensions - 1, site);
      }
    }
  }

  @ForceInline
  public static void builtString(@Nullable String string, int site) {
    // An empty result may be the shared constant rather than a new object.
    if (string != null && !string.isEmpty()) {
      allocatedArray(string, string.length(), site);
    }
  }

  @DontInline
  private static void hear(@Nullable Object object, int site) {
    try {
      // An override of clone may return null.
      if (object != null) {
        listener.allocated(object, site);
      }
    } catch (VirtualMachineError e) {
      // Stack or heap ran out in the agent's code, so the application must not see the error.
      hasFailed = true;
    }
  }

  @DontInline
  private static void hearArray(Object array, int length, int site) {
    try {
      if (length >= LONG_ARRAY) {
        listener.allocatedLong(array, length, site);
      } else {
        listener.allocated(array, site);
      }
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void constructed(Object object) {
    try {
      listener.constructed(object);
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void threadCreated(Thread thread) {
    try {
      listener.threadCreated(thread);
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  /** The flags are the JDK's, for a hidden class. One that is not strong goes when it is unused. */
  public static void classDefined(@Nullable Class<?> type, int flags) {
    try {
      if (type != null
          && (!type.isHidden() || ((flags & STRONG_CLASS) != 0 && !isSpunByJdk(type)))) {
        listener.classDefined(type);
      }
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  private static boolean isSpunByJdk(Class<?> hidden) {
    String name = hidden.getName();
    return hidden.getClassLoader() == null
        || name.contains("$$InjectedInvoker")
        || name.contains("$$StringConcat")
        || name.contains("$$TypeSwitch");
  }

  /** Class loading, a static initialiser or the linking of a call site begins. */
  public static void enterLinkage() {
    try {
      listener.enterLinkage();
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void exitLinkage() {
    try {
      listener.exitLinkage();
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void nameTransaction(String name) {
    try {
      listener.nameTransaction(name);
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void used(@Nullable Object object) {
    if (object != null) {
      try {
        listener.used(object);
      } catch (VirtualMachineError e) {
        hasFailed = true;
      }
    }
  }

  @ForceInline
  public static void usedLambda(Object lambda) {
    if (probingLambdas) {
      used(lambda);
    }
  }

  public static byte[] rewriteLambda(byte[] classFile) {
    try {
      return listener.rewriteLambda(classFile);
    } catch (VirtualMachineError e) {
      hasFailed = true;
      return classFile;
    }
  }

  public static void exiting() {
    try {
      listener.exiting();
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  /** A region that had the stack to open but not to close would stay open for good. */
  private static void requireRoomToClose() {
    if (hasFailed) {
      descend(FRAMES_TO_CLOSE_A_REGION);
    }
  }

  @DontInline
  private static void descend(int frames) {
    if (frames > 0) {
      descend(frames - 1);
    }
  }

  // The rest become the bodies of their namesakes in the API's Bridge.

  public static boolean isActive() {
    return listener.isActive();
  }

  public static @Nullable Object enterTransaction(
      @Nullable String name, boolean check, @Nullable Object identifier) {
    try {
      requireRoomToClose();
      return listener.enterTransaction(name, check, identifier);
    } catch (VirtualMachineError e) {
      hasFailed = true;
      return null;
    }
  }

  public static @Nullable Object enterShare() {
    try {
      requireRoomToClose();
      return listener.enterShare();
    } catch (VirtualMachineError e) {
      hasFailed = true;
      return null;
    }
  }

  public static void exitRegion(@Nullable Object token) {
    if (token != null) {
      try {
        listener.exitRegion(token);
      } catch (VirtualMachineError e) {
        hasFailed = true;
      }
    }
  }

  public static void assertDies(Object object, @Nullable String message) {
    try {
      listener.assertDies(object, message);
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void assertDiesBefore(Object first, Object second, @Nullable String message) {
    try {
      listener.assertDiesBefore(first, second, message);
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void assertDiesBeforeAlloc(Object object, Class<?> type, @Nullable String message) {
    try {
      listener.assertDiesBeforeAlloc(object, type, message);
    } catch (VirtualMachineError e) {
      hasFailed = true;
    }
  }

  public static void expectTests() {
    listener.expectTests();
  }

  public static @Nullable Runnable beginTest(boolean check, boolean alone) {
    return listener.beginTest(check, alone);
  }

  public static @Nullable Map<String, Object> check(@Nullable Object transaction) {
    return listener.check(transaction);
  }
}
