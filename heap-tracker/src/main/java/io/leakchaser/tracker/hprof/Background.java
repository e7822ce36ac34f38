package io.leakchaser.tracker.hprof;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Work on another core, whose failure is thrown to the thread that waits for it. */
public final class Background<T> {
  private final FutureTask<T> task;

  public Background(Callable<T> work) {
    task = new FutureTask<>(work);
    Thread thread = new Thread(task, "leakchaser-analysis");
    thread.setDaemon(true);
    thread.start();
  }

  public T join() throws IOException {
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("The analysis was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException cause) {
        throw cause;
      }
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      if (e.getCause() instanceof Error cause) {
        throw cause;
      }
      throw new IOException(e.getCause());
    }
  }
}
