package io.leakchaser.agent.tracking;

import io.leakchaser.agent.jvmti.JvmSampler;
import io.leakchaser.agent.jvmti.LibraryLoader;
import io.leakchaser.agent.jvmti.LibraryUnavailableException;
import io.leakchaser.agent.options.OptionException;
import io.leakchaser.agent.options.Sampler;
import io.leakchaser.hook.LeakChaserLibrary;
import io.leakchaser.tracker.track.Tracker;
import org.jspecify.annotations.Nullable;

/** Chooses who samples for INFER, the JVM or the hooks, and runs the JVM's sampler. */
public final class SamplerControl {
  private final Sampler wanted;
  private final Tracker tracker;
  private @Nullable LeakChaserLibrary library;
  private @Nullable LibraryUnavailableException unavailable;
  private volatile @Nullable JvmSampler sampler;

  /** Loads the library whoever samples, since a walk of the heap needs it too. */
  public SamplerControl(Sampler wanted, Tracker tracker) {
    this.wanted = wanted;
    this.tracker = tracker;
    try {
      library = LibraryLoader.load();
    } catch (LibraryUnavailableException e) {
      unavailable = e;
    }
  }

  public @Nullable LeakChaserLibrary library() {
    return library;
  }

  /**
   * Starts the JVM's sampler, if that is wanted and to be had.
   *
   * @param mayRewriteAll whether hooks may take its place, for which every class is rewritten
   */
  public void start(boolean mayRewriteAll) {
    if (wanted != Sampler.HOOKS) {
      startJvmSampler();
    }
    if (sampler != null) {
      return;
    }
    if (wanted != Sampler.HOOKS && unavailable != null) {
      String reason = unavailable.getMessage();
      if (wanted == Sampler.JVM) {
        throw new OptionException("sampler=jvm cannot be used, as " + reason + ".");
      }
      if (!mayRewriteAll) {
        throw new OptionException(
            "the JVM cannot do the sampling, as "
                + reason
                + ". Hooks can, but putting them in rewrites every class and slows a running server for a long while. To accept that, attach with sampler=hooks.");
      }
      tracker
          .warnings()
          .add("sampler-hooks", "Hooks do the sampling, which costs more, as " + reason + ".");
    }
    tracker.gate().sampleByHooks();
  }

  private void startJvmSampler() {
    try {
      if (library != null) {
        JvmSampler started = JvmSampler.start(library, tracker.threads(), tracker.clock());
        sampler = started;
        tracker.takeSamplesFrom(started);
        started.reachThisThread();
      }
    } catch (LibraryUnavailableException e) {
      unavailable = e;
    }
  }

  /**
   * Changes the sampler for the rest of the run, as a leak test must see a few small objects among
   * much garbage.
   */
  public void changeToHooks() {
    tracker.gate().sampleByHooks();
    if (sampler != null) {
      // Files the samples that are waiting.
      tracker.ledger().all();
      stop();
    }
  }

  /** To be called a few times a second. */
  void steer() {
    JvmSampler running = sampler;
    if (running != null) {
      running.steer();
    }
  }

  /** To be called about twice a minute, as rewriting moves the lines of frames. */
  void age() {
    JvmSampler running = sampler;
    if (running != null) {
      running.forgetFrames();
    }
  }

  public void stop() {
    JvmSampler running = sampler;
    sampler = null;
    if (running != null) {
      running.stop();
    }
  }
}
