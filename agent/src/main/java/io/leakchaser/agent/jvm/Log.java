package io.leakchaser.agent.jvm;

import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Diagnostics for debug=true, through a relocated SLF4J that is loaded only then. */
public final class Log {
  private final boolean enabled;
  private final long started = System.nanoTime();

  public Log(boolean enabled) {
    this.enabled = enabled;
  }

  public void debug(String message) {
    debug(message, null);
  }

  public void debug(String message, @Nullable Throwable cause) {
    if (enabled) {
      long millis = (System.nanoTime() - started) / 1_000_000;
      LoggerFactory.getLogger("LeakChaser").info(millis + " ms: " + message, cause);
    }
  }
}
