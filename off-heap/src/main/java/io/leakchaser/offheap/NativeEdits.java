package io.leakchaser.offheap;

import io.leakchaser.instrumentation.core.Monitor;
import io.leakchaser.instrumentation.core.WeakClasses;
import io.leakchaser.offheap.rewriting.ModelTransformer;
import io.leakchaser.offheap.rewriting.Models;
import io.leakchaser.offheap.rewriting.UnsafeTransformer;
import io.leakchaser.tracker.track.Tracker;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;

/**
 * Adds and removes the two transformers. Loaded callers of modelled methods are left to the
 * instrumenter, which retransforms every class right afterwards.
 */
final class NativeEdits implements Monitor {
  private final Instrumentation instrumentation;
  private final Tracker tracker;
  private final Models models;
  private final UnsafeTransformer unsafe = new UnsafeTransformer();
  private final ModelTransformer modelling;

  NativeEdits(Instrumentation instrumentation, Tracker tracker, Models models) {
    this.instrumentation = instrumentation;
    this.tracker = tracker;
    this.models = models;
    modelling = new ModelTransformer(models, this);
  }

  void editUnsafe() {
    instrumentation.addTransformer(unsafe, true);
    for (Class<?> type : WeakClasses.loadedIn(instrumentation)) {
      if (type.getName().equals(UnsafeTransformer.UNSAFE)
          || type.getName().equals(UnsafeTransformer.GUARD_BRIDGE)) {
        retransform(type);
      }
    }
    if (!unsafe.hasRewrittenUnsafe()) {
      throw new IllegalStateException("this JDK's Unsafe could not be rewritten");
    }
  }

  void applyModels() throws IOException {
    modelling.preload();
    instrumentation.addTransformer(modelling, true);
    for (Class<?> type : WeakClasses.loadedIn(instrumentation)) {
      if (models.targets().contains(type.getName().replace('.', '/'))) {
        retransform(type);
      }
    }
  }

  void removeModels() {
    instrumentation.removeTransformer(modelling);
  }

  void restoreUnsafe() {
    instrumentation.removeTransformer(unsafe);
  }

  private void retransform(Class<?> type) {
    try {
      instrumentation.retransformClasses(type);
    } catch (UnmodifiableClassException | RuntimeException | LinkageError e) {
      throw new OffHeapOptionException(
          "the JVM refused the changes to " + type.getName() + ": " + e);
    }
  }

  @Override
  public boolean enter() {
    return tracker.threads().get().enter();
  }

  @Override
  public void exit() {
    tracker.threads().get().exit();
  }

  @Override
  public void warn(String code, String message) {
    tracker.warnings().add(code, message);
  }
}
