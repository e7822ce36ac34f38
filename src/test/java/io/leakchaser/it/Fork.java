package io.leakchaser.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A forked JVM while it runs. Every wait fails at its time limit, and closing it ends it. */
final class Fork implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  private final Process process;
  private final Path folder;
  private final long endNanos;

  Fork(List<String> command, Path folder, Duration timeLimit) throws IOException {
    Files.write(folder.resolve("command.txt"), command);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("stdout.txt").toFile())
            .redirectError(folder.resolve("stderr.txt").toFile());
    // A JVM announces these on standard error, and they could bring another agent.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    this.folder = folder;
    this.endNanos = System.nanoTime() + timeLimit.toNanos();
    this.process = builder.start();
  }

  Path folder() {
    return folder;
  }

  long pid() {
    return process.pid();
  }

  String stdout() {
    return read("stdout.txt");
  }

  String stderr() {
    return read("stderr.txt");
  }

  /** Writes a line to the program's standard input. */
  void send(String line) {
    try {
      Writer input = process.outputWriter();
      input.write(line + "\n");
      input.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the program has printed this text, on either stream. */
  void awaitOutput(String text) {
    boolean ended = false;
    while (!stdout().contains(text) && !stderr().contains(text)) {
      if (ended) {
        throw failure("ended without printing '" + text + "'");
      }
      ended = endsSoon("print '" + text + "'");
    }
  }

  /** Waits until there is this file in the working folder. */
  void awaitFile(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    while (!Files.exists(file) || !Files.readString(file).contains(text)) {
      if (endsSoon("write " + name)) {
        throw failure("ended without writing " + name);
      }
    }
  }

  /** Closes standard input and waits for the program to end. */
  Run finish() {
    try {
      process.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    boolean ended = false;
    while (!ended) {
      ended = endsSoon("end");
    }
    return new Run(process.exitValue(), stdout(), stderr(), folder);
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  private boolean endsSoon(String awaited) {
    try {
      if (System.nanoTime() - endNanos > 0) {
        throw failure("did not " + awaited + " within its time limit\n" + threadDump());
      }
      return process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** A hang may not come again, so its one chance to be understood is here. */
  private String threadDump() throws InterruptedException {
    try {
      Process jcmd =
          new ProcessBuilder(
                  Project.JDK.resolve("bin/jcmd").toString(),
                  String.valueOf(process.pid()),
                  "Thread.print")
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("threads.txt").toFile())
              .start();
      jcmd.waitFor(15, TimeUnit.SECONDS);
      jcmd.destroyForcibly();
      return read("threads.txt");
    } catch (IOException e) {
      return "No thread dump: " + e;
    }
  }

  private AssertionError failure(String what) {
    return new AssertionError("The JVM in " + folder + " " + what + "\n" + stdout() + stderr());
  }

  private String read(String name) {
    try {
      // Not readString, which throws when the program is halfway through a character.
      return new String(Files.readAllBytes(folder.resolve(name)), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
