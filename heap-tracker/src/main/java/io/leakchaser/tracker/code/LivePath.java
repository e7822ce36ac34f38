package io.leakchaser.tracker.code;

import org.jspecify.annotations.Nullable;

/** A path in this JVM. An inquiry keeps it, so it must refer to the application only weakly. */
public interface LivePath extends HolderPath {
  /** The class that declares the holder's field, or null once it is unloaded. */
  @Nullable Class<?> declarer();

  /**
   * The target of a link, or null if it is gone. It is asked for from the field's owner downwards.
   */
  @Nullable Object target(int link);
}
