package io.leakchaser.tracker.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A heap dump that was analysed.
 *
 * @param file its name, without the folder
 * @param time in ISO 8601
 * @param otherBytes the size of the objects that have no strong path
 * @param outOfMemory set if an {@link OutOfMemoryError} caused the dump
 */
public record Dump(
    String file,
    String time,
    long liveObjects,
    long liveBytes,
    long otherBytes,
    @Nullable OutOfMemory outOfMemory) {

  /** The thread that threw the error, and where. */
  public record OutOfMemory(String thread, List<String> stack) {}
}
