package io.leakchaser.agent.jvmti;

import static io.leakchaser.hook.LeakChaserLibrary.ARRAY_LENGTH;
import static io.leakchaser.hook.LeakChaserLibrary.BY_BYTES;
import static io.leakchaser.hook.LeakChaserLibrary.NANOS;
import static io.leakchaser.hook.LeakChaserLibrary.OBJECT;
import static io.leakchaser.hook.LeakChaserLibrary.OWNER;
import static io.leakchaser.hook.LeakChaserLibrary.SHARED;
import static io.leakchaser.hook.LeakChaserLibrary.SITE;
import static io.leakchaser.hook.LeakChaserLibrary.SITE_BIRTHS;
import static io.leakchaser.hook.LeakChaserLibrary.SITE_FIRST_WORK;
import static io.leakchaser.hook.LeakChaserLibrary.SIZE;
import static io.leakchaser.hook.LeakChaserLibrary.TRANSACTIONS;
import static io.leakchaser.hook.LeakChaserLibrary.WEIGHT;
import static io.leakchaser.hook.LeakChaserLibrary.WORK;

import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.tracker.live.Owner;
import io.leakchaser.tracker.live.SampleSource;
import io.leakchaser.tracker.report.Origin;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The JVM's sampled allocations, as the native library keeps them. */
public final class JvmSampler implements SampleSource {
  private static final int GARBAGE_BYTES = 4 << 10;
  private static final int MOST_GARBAGE_BYTES = 32 << 20;
  private static final int MOST_MILLIS_TO_STOP = 2_000;

  private final LeakChaserLibrary library;
  private final SharedStacks stacks;
  private final @Nullable Object[] objects = new Object[2];
  private final double[] numbers = new double[LeakChaserLibrary.NUMBERS];
  private final long[] frames = new long[LeakChaserLibrary.STACK_DEPTH];
  private boolean stopped;

  private JvmSampler(LeakChaserLibrary library) {
    this.library = library;
    stacks = new SharedStacks(library);
  }

  /** Large samples are thinned if {@code pins} says that young collections keep sampled garbage. */
  public static JvmSampler start(
      LeakChaserLibrary library, SampleSource.Connection tracker, boolean pins)
      throws LibraryUnavailableException {
    JvmSampler sampler = new JvmSampler(library);
    int error =
        library.startSampling(
            tracker.states(),
            tracker.stateClass(),
            tracker.frameClass(),
            tracker.clock(),
            pins ? Runtime.getRuntime().maxMemory() : 0);
    if (error == LeakChaserLibrary.CAPABILITY_TAKEN) {
      throw new LibraryUnavailableException(
          "another agent, such as a profiler, samples this JVM's allocations");
    }
    if (error != 0) {
      throw new LibraryUnavailableException(
          "this JVM refused to sample allocations, with JVMTI error " + error);
    }
    return sampler;
  }

  /**
   * A thread learns of a new interval at its next sample, which at first is half a megabyte beyond
   * its allocation buffer. A small program would be over by then, so this makes garbage until that
   * sample has come.
   */
  public void reachThisThread() {
    @Nullable Object[] sink = new Object[1];
    for (int made = 0; made < MOST_GARBAGE_BYTES && !library.hasSampledThisThread(); ) {
      sink[0] = new byte[GARBAGE_BYTES];
      made += GARBAGE_BYTES;
    }
  }

  /** Corrects the sampling interval. To be called a few times a second. */
  public void steer() {
    library.steer();
  }

  public void age() {
    library.age();
  }

  /** Drops the samples that were not taken, and leaves the JVM's sampling to other agents. */
  public synchronized void stop() {
    for (int i = 0; !stopped && i < MOST_MILLIS_TO_STOP && !library.stopSampling(); i++) {
      LockSupport.parkNanos(1_000_000);
    }
    stopped = true;
  }

  @Override
  public void add(Object object, float weight) {
    library.add(object, weight);
  }

  @Override
  public @Nullable Sample nextSurvivor() {
    return nextBeyond(LeakChaserLibrary.SURVIVORS);
  }

  @Override
  public synchronized @Nullable Sample nextBeyond(int waiting) {
    if (stopped) {
      return null;
    }
    try {
      int depth = library.next(waiting, objects, numbers, frames);
      return depth == LeakChaserLibrary.NO_SAMPLE ? null : sample(stacks.of(frames, depth));
    } finally {
      Arrays.fill(objects, null);
    }
  }

  private Sample sample(String[] stack) {
    return new Sample(
        objects[OBJECT],
        (Owner) objects[OWNER],
        (float) numbers[SIZE],
        (float) numbers[WEIGHT],
        (int) numbers[ARRAY_LENGTH],
        numbers[BY_BYTES] != 0,
        numbers[SHARED] != 0,
        (long) numbers[NANOS],
        (long) numbers[TRANSACTIONS],
        (float) numbers[WORK],
        new Origin(
            (int) numbers[SITE], (float) numbers[SITE_BIRTHS], (float) numbers[SITE_FIRST_WORK]),
        stack);
  }
}
