package io.leakchaser.tracker.code;

/**
 * The question why one holder grows, answered first from its code and then by counters in that
 * code. One thread at a time may use it.
 *
 * <pre>
 * while (!inquiry.poll()) {
 *   if (inquiry.classesToProbe() > 0 &amp;&amp; thePauseIsAffordable) inquiry.probe();
 *   rest();
 * }
 * inquiry.close();
 * </pre>
 */
public interface Inquiry extends AutoCloseable {
  /** All that is known so far. It can still be asked after closing. */
  Diagnosis diagnosis();

  /**
   * How many classes {@link #probe} would retransform, or 0 if no counters are wanted now. They are
   * wanted a second time only if adding and removing turn out to meet in a caller.
   */
  int classesToProbe();

  /** Puts the wanted counters in, with one retransformation. */
  void probe();

  /** Reads the counters, and says whether they have told all that they will. */
  boolean poll();

  /** How many classes {@link #close} would retransform. */
  int classesToRestore();

  /** Takes the counters out, with one retransformation. */
  @Override
  void close();
}
