package io.leakchaser;

import org.jspecify.annotations.Nullable;

/** An open transaction or share region, for use in try-with-resources. */
public final class Region implements AutoCloseable {
  private static final Region INACTIVE = new Region(null);

  private final @Nullable Object token;

  private Region(@Nullable Object token) {
    this.token = token;
  }

  static Region of(@Nullable Object token) {
    try {
      return token == null ? INACTIVE : new Region(token);
    } catch (OutOfMemoryError | StackOverflowError e) {
      // With no Region to close, the thread would stay in the transaction for good.
      Bridge.exitRegion(token);
      throw e;
    }
  }

  /**
   * Ends the region. Closing it twice does nothing; closing it out of order, or from another
   * thread, puts a warning in the report. It never throws.
   */
  @Override
  public void close() {
    Bridge.exitRegion(token);
  }
}
