package io.leakchaser.agent.jvmti;

import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.tracker.regions.Frame;
import io.leakchaser.tracker.regions.Owner;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.track.SampleSource;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The JVM's sampled allocations, as the native library keeps them. */
public final class JvmSampler implements SampleSource {
  private static final int GARBAGE_BYTES = 4 << 10;
  private static final int MOST_GARBAGE_BYTES = 32 << 20;
  private static final int MOST_MILLIS_TO_STOP = 2_000;
  private static final int MOST_NAPS_FOR_A_TURN = 50;

  /** Looking out for a class costs about a hundredth of a core, and may be in vain. */
  private static final long LONGEST_WANTING_NANOS = 10_000_000_000L;

  /**
   * The JVM keeps each virtual thread that it has sampled until that ends. Only under this setting
   * could one that is abandoned be collected, so the JVM then samples only while classes are
   * wanted.
   */
  private static final boolean KEEPS_THREADS =
      Runtime.version().feature() >= 19
          && "false".equalsIgnoreCase(System.getProperty("jdk.trackAllThreads"));

  private final LeakChaserLibrary library;
  private final @Nullable Object[] objects = new Object[2];
  private final long[] numbers = new long[LeakChaserLibrary.FRAMES + LeakChaserLibrary.STACK_DEPTH];
  private @Nullable SharedStacks stacks;
  private boolean isWanting;
  private long wantingSince;
  private long restNanos;
  private List<String> lastWanted = List.of();
  private boolean stopped;

  private JvmSampler(LeakChaserLibrary library) {
    this.library = library;
  }

  public static JvmSampler start(LeakChaserLibrary library, ThreadStates threads, Clock clock)
      throws LibraryUnavailableException {
    Runnable observer =
        new Runnable() {
          @Override
          public void run() {
            clock.progressed();
          }
        };
    int error =
        library.startSampling(
            threads.variable(),
            ThreadState.class,
            Frame.class,
            Frame.class.descriptorString(),
            Owner.class.descriptorString(),
            clock.sharedWithLibrary(),
            observer);
    if (error == LeakChaserLibrary.CAPABILITY_TAKEN) {
      throw new LibraryUnavailableException(
          "another agent, such as a profiler, samples this JVM's allocations");
    }
    if (error != 0) {
      throw new LibraryUnavailableException(
          "this JVM refused to sample allocations, with JVMTI error " + error);
    }
    library.enableSampling(!KEEPS_THREADS);
    return new JvmSampler(library);
  }

  /**
   * A thread learns of a new interval at its next sample, which at first is half a megabyte beyond
   * its allocation buffer. A small program would be over by then, so this makes garbage until that
   * sample has come.
   */
  public void reachThisThread() {
    @Nullable Object[] sink = new Object[1];
    for (int made = 0;
        made < MOST_GARBAGE_BYTES && !KEEPS_THREADS && !library.hasSampledThisThread(); ) {
      sink[0] = new byte[GARBAGE_BYTES];
      made += GARBAGE_BYTES;
    }
  }

  /** Corrects the sampling interval. To be called a few times a second. */
  public synchronized void steer() {
    library.steer();
    if (isWanting && System.nanoTime() - wantingSince > LONGEST_WANTING_NANOS) {
      want(List.of());
    }
  }

  /** Has the frames looked up anew, as their classes may have been rewritten. */
  public synchronized void forgetFrames() {
    library.forgetFrames();
  }

  /** Drops the samples that were not taken, and leaves the JVM's sampling to other agents. */
  public synchronized void stop() {
    for (int i = 0; !stopped && i < MOST_MILLIS_TO_STOP && !library.stopSampling(); i++) {
      LockSupport.parkNanos(1_000_000);
    }
    stopped = true;
  }

  /** The longer the same classes have been wanted in vain, the rarer it looks out for them. */
  @Override
  public synchronized void want(List<Class<?>> classes) {
    List<String> names = classes.stream().map(Class::getName).toList();
    boolean areKnown = lastWanted.containsAll(names);
    if (stopped
        || (!classes.isEmpty() && areKnown && System.nanoTime() - wantingSince < restNanos)) {
      return;
    }
    isWanting = !classes.isEmpty();
    if (isWanting) {
      wantingSince = System.nanoTime();
      restNanos = 2 * (areKnown ? restNanos : LONGEST_WANTING_NANOS);
      lastWanted = names;
    }
    library.want(classes.toArray(new Class<?>[0]));
    library.enableSampling(isWanting || !KEEPS_THREADS);
  }

  @Override
  public synchronized @Nullable Sample next(boolean onlySurvivors) {
    int depth = LeakChaserLibrary.BUSY;
    try {
      for (int naps = 0; !stopped && naps < MOST_NAPS_FOR_A_TURN; naps++) {
        depth = library.next(onlySurvivors, objects, numbers);
        if (depth != LeakChaserLibrary.BUSY) {
          break;
        }
        library.nap();
      }
      return depth < 0 ? null : sample(depth);
    } finally {
      Arrays.fill(objects, null);
    }
  }

  private Sample sample(int depth) {
    stacks = stacks == null ? new SharedStacks(library) : stacks;
    return new Sample(
        Objects.requireNonNull(objects[LeakChaserLibrary.OBJECT]),
        (Owner) objects[LeakChaserLibrary.OWNER],
        numbers[LeakChaserLibrary.SIZE],
        numbers[LeakChaserLibrary.SHARED] != 0,
        numbers[LeakChaserLibrary.NANOS],
        stacks.of(Arrays.copyOfRange(numbers, LeakChaserLibrary.FRAMES, numbers.length), depth));
  }
}
