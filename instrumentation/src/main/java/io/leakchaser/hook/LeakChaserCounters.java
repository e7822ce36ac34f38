package io.leakchaser.hook;

import io.leakchaser.hook.vm.DontInline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the counters on a container's code call. Each inquiry has one instance, and a counter's
 * number says which. A method that was running when its counters were taken out goes on calling
 * with a number that no instance has.
 */
@SuppressWarnings("NonFinalStaticField") // The agent's static state is in the hook.
public abstract class LeakChaserCounters {
  /** What {@link #before} gives where the container is not the one in question. */
  public static final int OTHER_CONTAINER = -2;

  private static volatile LeakChaserCounters[] open = new LeakChaserCounters[0];
  private static int taken;

  /** The number of this instance's first counter. */
  public final int first;

  private final int count;

  protected LeakChaserCounters(int count) {
    synchronized (LeakChaserCounters.class) {
      this.first = taken;
      this.count = count;
      taken += count;
    }
  }

  protected abstract void onPassed(@Nullable Object subject, int counter);

  protected abstract int onBefore(@Nullable Object subject, int counter);

  protected abstract void onAfter(
      @Nullable Object result, @Nullable Object key, int before, int counter);

  protected abstract void onThrown(Object exception);

  public final void setOpen(boolean isOpen) {
    synchronized (LeakChaserCounters.class) {
      List<LeakChaserCounters> all = new ArrayList<>(List.of(open));
      all.remove(this);
      if (isOpen) {
        all.add(this);
      }
      open = all.toArray(new LeakChaserCounters[0]);
    }
  }

  private static @Nullable LeakChaserCounters ownerOf(int number) {
    for (LeakChaserCounters counters : open) {
      if (number - counters.first >= 0 && number - counters.first < counters.count) {
        return counters;
      }
    }
    return null;
  }

  @DontInline
  public static void passed(@Nullable Object subject, int number) {
    try {
      LeakChaserCounters owner = ownerOf(number);
      if (owner != null) {
        owner.onPassed(subject, number - owner.first);
      }
    } catch (Throwable lost) {
      // Stack or heap has run out. One count is missing, and the application goes on.
    }
  }

  /** Gives what {@link #after} must be told. */
  @DontInline
  public static int before(@Nullable Object subject, int number) {
    try {
      LeakChaserCounters owner = ownerOf(number);
      return owner == null ? OTHER_CONTAINER : owner.onBefore(subject, number - owner.first);
    } catch (Throwable lost) {
      return OTHER_CONTAINER;
    }
  }

  @DontInline
  public static void after(@Nullable Object result, @Nullable Object key, int before, int number) {
    try {
      LeakChaserCounters owner = before == OTHER_CONTAINER ? null : ownerOf(number);
      if (owner != null) {
        owner.onAfter(result, key, before, number - owner.first);
      }
    } catch (Throwable lost) {
      // As above.
    }
  }

  public static void after(boolean result, @Nullable Object key, int before, int number) {
    after(result ? Boolean.TRUE : null, key, before, number);
  }

  @DontInline
  public static void thrown(Object exception, int number) {
    try {
      LeakChaserCounters owner = ownerOf(number);
      if (owner != null) {
        owner.onThrown(exception);
      }
    } catch (Throwable lost) {
      // As above.
    }
  }
}
