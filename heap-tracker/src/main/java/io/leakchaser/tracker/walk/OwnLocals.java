package io.leakchaser.tracker.walk;

import java.lang.StackWalker.StackFrame;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The local variables that threads have read of their own stacks, each when it was last sampled.
 * That stops no other thread, and leaves compiled frames as they are.
 */
public final class OwnLocals {
  private static final int SLOTS = 1 << 10;
  private static final int PROBES = 8;
  private static final int MOST_LOOKS = 4;

  /** The JVM leaves out the outer frames of a deeper stack. */
  private static final int DEEPEST_TRACE = 1 << 10;

  /** Of a deep stack the outermost frames count, since what lasts is there. */
  private static final int MOST_OF_A_THREAD = 128;

  private static final class Local extends WeakReference<Object> {
    final String method;

    Local(Object object, String method) {
      super(object);
      this.method = method;
    }
  }

  private static final class Reading extends WeakReference<Thread> {
    final int round;
    volatile List<Local> locals = List.of();

    Reading(Thread thread, int round) {
      super(thread);
      this.round = round;
    }
  }

  private final class Reader implements Consumer<StackFrame> {
    final Deque<Local> locals = new ArrayDeque<>();

    @Override
    public void accept(StackFrame frame) {
      try {
        String method = null;
        for (Object local : (Object[]) getLocals.invoke(frame)) {
          if (mayHold(local)) {
            method = method == null ? frame.getClassName() + "." + frame.getMethodName() : method;
            locals.addLast(new Local(local, method));
          }
          if (locals.size() > MOST_OF_A_THREAD) {
            locals.removeFirst();
          }
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(
            "This JDK gives its frames' variables in an unknown way", e);
      }
    }

    private boolean mayHold(@Nullable Object local) {
      return local != null
          && !(local instanceof Class || local instanceof Thread || primitive.isInstance(local));
    }
  }

  private final AtomicReferenceArray<@Nullable Reading> readings =
      new AtomicReferenceArray<>(SLOTS);
  private final StackWalker walker;
  private final Method getLocals;
  private final Class<?> primitive;
  private volatile int round;

  /** Reads the calling thread's, so that no thread of the application has to link that code. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // No other thread has it yet.
  OwnLocals() {
    try {
      Class<?> frames = Class.forName("java.lang.LiveStackFrame");
      Method make = frames.getMethod("getStackWalker");
      getLocals = frames.getMethod("getLocals");
      make.setAccessible(true);
      getLocals.setAccessible(true);
      walker = (StackWalker) make.invoke(null);
      primitive = Class.forName("java.lang.LiveStackFrame$PrimitiveSlot");
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JDK gives its frames' variables in an unknown way", e);
    }
    // Reflection changes its ways after some calls.
    for (int i = 0; i < 20; i++) {
      round++;
      readThisThread();
    }
  }

  /** Does nothing if the thread has read them since the last walk. It takes no lock. */
  public void readThisThread() {
    Thread thread = Thread.currentThread();
    int slot = slotOf(thread);
    Reading last = readings.get(slot);
    if (last == null || last.round != round || !last.refersTo(thread)) {
      Reading reading = new Reading(thread, round);
      // First, as the reading allocates, and may be sampled in its turn.
      readings.set(slot, reading);
      Reader reader = new Reader();
      walker.forEach(reader);
      reading.locals = new ArrayList<>(reader.locals);
    }
  }

  /**
   * Forgets the variables of the methods that these rows name, where those have returned since. A
   * job that makes a larger copy each time would else seem to keep it. Each look stops all threads
   * for a moment, so there are only a few, for the first rows.
   */
  public void dropReturned(List<String> rows) {
    int looks = 0;
    for (String row : rows) {
      for (int slot = 0; slot < SLOTS && looks < MOST_LOOKS; slot++) {
        Reading reading = readings.get(slot);
        Thread thread = reading == null ? null : reading.get();
        if (reading != null && thread != null && isIn(row, reading.locals)) {
          looks++;
          reading.locals = stillRunning(reading.locals, thread.getStackTrace());
        }
      }
    }
  }

  private static boolean isIn(String row, List<Local> locals) {
    for (Local local : locals) {
      if (row.contains(local.method) && !local.refersTo(null)) {
        return true;
      }
    }
    return false;
  }

  private static List<Local> stillRunning(List<Local> locals, StackTraceElement[] stack) {
    Set<String> methods = new HashSet<>();
    for (StackTraceElement frame : stack) {
      methods.add(frame.getClassName() + "." + frame.getMethodName());
    }
    List<Local> running = new ArrayList<>();
    for (Local local : locals) {
      if (methods.contains(local.method) || stack.length >= DEEPEST_TRACE) {
        running.add(local);
      }
    }
    return running;
  }

  /** The thread's own slot, or else that of the oldest reading. */
  private int slotOf(Thread thread) {
    int hash = System.identityHashCode(thread);
    int oldest = 0;
    int oldestRound = Integer.MAX_VALUE;
    for (int probe = 0; probe < PROBES; probe++) {
      int slot = (hash + probe) & (SLOTS - 1);
      Reading reading = readings.get(slot);
      if (reading != null && reading.refersTo(thread)) {
        return slot;
      }
      int itsRound = reading == null ? 0 : reading.round;
      if (itsRound < oldestRound) {
        oldest = slot;
        oldestRound = itsRound;
      }
    }
    return oldest;
  }

  /** For the thread that walks. The threads that are still running will read theirs again. */
  @SuppressWarnings("NonAtomicVolatileUpdate")
  void addTo(Roots roots) {
    round++;
    for (int slot = 0; slot < SLOTS; slot++) {
      Reading reading = readings.get(slot);
      Thread thread = reading == null ? null : reading.get();
      if (reading == null || thread == null || !thread.isAlive()) {
        readings.compareAndSet(slot, reading, null);
        continue;
      }
      for (Local local : reading.locals) {
        Object object = local.get();
        if (object != null) {
          roots.add(new HiddenRoots.HiddenRoot(object, thread, local.method));
        }
      }
    }
  }
}
