package io.leakchaser.agent.cli;

import io.leakchaser.agent.remote.Request;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Says on standard error what a slow command is waiting for, and how long it has waited. */
final class ProgressPrinter implements AutoCloseable {
  private static final int SECONDS_OF_SILENCE = 2;
  private static final int SECONDS_BETWEEN_LINES = 5;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final long started = System.nanoTime();
  private volatile String step;

  ProgressPrinter(long pid) {
    step = "connecting to JVM " + pid;
    var unused =
        timer.scheduleAtFixedRate(
            this::print, SECONDS_OF_SILENCE, SECONDS_BETWEEN_LINES, TimeUnit.SECONDS);
  }

  void connected(long pid, Request.Verb verb) {
    step =
        switch (verb) {
          case ATTACH -> "JVM " + pid + " is starting the agent and looking through its classes";
          case CHECK -> "JVM " + pid + " is checking its heap";
          case STOP -> "JVM " + pid + " is restoring its classes";
        };
  }

  private void print() {
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started);
    System.err.println("LeakChaser: " + step + " (" + seconds + " s)");
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
