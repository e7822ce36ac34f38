package io.leakchaser.offheap.takers;

import io.leakchaser.hook.LeakChaserPools;
import io.leakchaser.instrumentation.core.WeakClasses;
import io.leakchaser.tracker.pools.CannotWatchException;
import io.leakchaser.tracker.pools.Taker;
import io.leakchaser.tracker.pools.TakerWatch;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;

/** Has probes in Netty's pools for as long as it is open. */
final class BufferWatch implements TakerWatch {
  private final SampledWatch samples;
  private final Instrumentation instrumentation;
  private final BufferProbes probes = new BufferProbes();

  private BufferWatch(SampledWatch samples, Instrumentation instrumentation) {
    this.samples = samples;
    this.instrumentation = instrumentation;
  }

  static BufferWatch start(LeakChaserPools library, Instrumentation instrumentation)
      throws CannotWatchException {
    BufferWatch watch =
        new BufferWatch(SampledWatch.start(library, LeakChaserPools.BUFFERS), instrumentation);
    instrumentation.addTransformer(watch.probes, true);
    try {
      watch.retransform();
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      watch.close();
      throw new CannotWatchException("Netty's classes could not be rewritten (" + e + ")");
    }
    return watch;
  }

  /** All at once, so that no buffer is seen acquired that would not be seen released. */
  private void retransform() throws UnmodifiableClassException {
    Class<?>[] pools =
        WeakClasses.loadedIn(instrumentation).stream()
            .filter(type -> BufferProbes.concerns(type.getName().replace('.', '/')))
            .toArray(Class<?>[]::new);
    if (pools.length > 0) {
      instrumentation.retransformClasses(pools);
    }
  }

  @Override
  public List<Taker> poll() throws CannotWatchException {
    String unknown = probes.unknownClass();
    if (unknown != null) {
      close();
      throw new CannotWatchException("this version of " + unknown + " is not known");
    }
    return samples.poll();
  }

  @Override
  public void close() {
    samples.close();
    if (instrumentation.removeTransformer(probes)) {
      try {
        retransform();
      } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
        // The probes stay, and do nothing.
      }
    }
  }
}
