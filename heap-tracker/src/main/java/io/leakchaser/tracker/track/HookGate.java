package io.leakchaser.tracker.track;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the allocation hooks on when something first needs them, and knows who samples. */
public final class HookGate {
  /** The hooks in the application's code. */
  public interface Switch {
    /** Arming may take seconds, as the hooks are put in first. */
    void set(boolean armed);

    /** Has the class report its instances, also those that code without hooks makes. */
    default void hookConstructors(Class<?> type) {}
  }

  private final Switch hooks;
  private volatile boolean everything;
  private volatile boolean shut;
  private volatile boolean wantsClasses;

  /** Whether hooks sample for INFER. A stale value in a hook loses a few samples at most. */
  boolean hooksSample;

  /** Null unless the JVM has been the sampler. */
  volatile @Nullable SampleSource jvmSampler;

  HookGate(Switch hooks) {
    this.hooks = hooks;
  }

  /**
   * Whether hooks report every allocation, as assertions and CHECK transactions need. It never
   * turns false again.
   */
  public boolean hearsEverything() {
    return everything;
  }

  /** Returns once the hooks are in, on every thread that calls it. */
  public void hearEverything() {
    if (!everything) {
      hooks.set(!shut);
      everything = true;
    }
  }

  void hearConstructors(Class<?> type) {
    hooks.hookConstructors(type);
  }

  /** Makes hooks the sampler for the rest of the run. */
  public void sampleByHooks() {
    hooks.set(!shut);
    hooksSample = true;
  }

  /**
   * Has the JVM's sampler look out for these classes, in place of those that were wanted before.
   */
  public void want(List<Class<?>> classes) {
    SampleSource source = jvmSampler;
    if (source != null && (wantsClasses || !classes.isEmpty())) {
      source.want(classes);
    }
    wantsClasses = !classes.isEmpty();
  }

  public boolean areHooksOn() {
    return everything || hooksSample;
  }

  public void shutForGood() {
    shut = true;
    hooks.set(false);
  }
}
