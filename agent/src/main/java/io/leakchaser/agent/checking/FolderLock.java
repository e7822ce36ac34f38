package io.leakchaser.agent.checking;

import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets one JVM at a time look at a folder's report and replace it. The lock is the existence of a
 * file, which holds between users and hosts and leaves nothing behind.
 */
final class FolderLock implements Closeable {
  /** It is held for a moment, so one this old was left by a JVM that was killed. */
  private static final long STALE_MILLIS = 10_000;

  private static final long POLL_MILLIS = 10;

  private final Path file;

  private FolderLock(Path folder) {
    file = folder.resolve(".report.lock");
  }

  static FolderLock take(Path folder) throws IOException {
    FolderLock lock = new FolderLock(folder);
    lock.await();
    return lock;
  }

  /** Returns null if another JVM has it. */
  static @Nullable FolderLock takeIfFree(Path folder) throws IOException {
    FolderLock lock = new FolderLock(folder);
    return lock.tryToTake() ? lock : null;
  }

  private void await() throws IOException {
    long seen = 0;
    long seenAtNanos = System.nanoTime();
    while (!tryToTake()) {
      long taken = file.toFile().lastModified();
      if (taken != seen) {
        seen = taken;
        seenAtNanos = System.nanoTime();
      }
      // The file's time may come from a clock that is ahead of ours.
      long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - seenAtNanos);
      if (waited > STALE_MILLIS
          || (taken != 0 && System.currentTimeMillis() - taken > STALE_MILLIS)) {
        Files.deleteIfExists(file);
      }
      pause();
    }
  }

  private boolean tryToTake() throws IOException {
    try {
      Files.createFile(file);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  private void pause() throws InterruptedIOException {
    try {
      Thread.sleep(POLL_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while waiting for " + file);
    }
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(file);
  }
}
