package io.leakchaser.tracker.pools;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Code that has taken from a pool since its watch began, and what it has not given back.
 *
 * @param key the same in every run: the method that takes or, with no stack, the library
 * @param stack of the call that has most outstanding; empty if no Java method was behind it
 * @param library the file name of the native library that asked, if it is known
 * @param count of blocks, descriptors or buffers
 * @param bytes 0 for descriptors
 * @param handles some of the outstanding addresses or descriptors' numbers, each with its bytes;
 *     none for buffers
 */
public record Taker(
    String key,
    List<String> stack,
    @Nullable String library,
    Amount count,
    Amount bytes,
    Map<Long, Long> handles) {

  /** An estimate and its standard error, which is 0 if every one was counted. */
  public record Amount(double value, double error) {}
}
