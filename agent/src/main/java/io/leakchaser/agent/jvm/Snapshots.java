package io.leakchaser.agent.jvm;

import io.leakchaser.agent.options.Options;
import io.leakchaser.tracker.confirm.Snapshot;
import io.leakchaser.tracker.confirm.StoppedHeap;
import io.leakchaser.tracker.suspect.Suspect;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Dumps the heap, has a child JVM analyse the dump, and deletes it whatever happens. */
public final class Snapshots {
  private static final String NO_DUMP = "no-dump";
  private static final String FAILED = "analysis-failed";
  private static final long MB = 1 << 20;

  /** A linked runtime may have another collector among its built-in options. */
  private static final List<String> SERIAL_COLLECTOR =
      List.of(
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:+UnlockExperimentalVMOptions",
          "-XX:-UseG1GC",
          "-XX:-UseParallelGC",
          "-XX:-UseZGC",
          "-XX:-UseShenandoahGC",
          "-XX:-UseEpsilonGC",
          "-XX:+UseSerialGC");

  /** Below this, the child is done before its optimising compiler would have paid off. */
  private static final long SMALL_HEAP = 64 * MB;

  private static final int QUIET_SECONDS = 3;

  /** The exit code after SIGKILL, which leaves no message. */
  private static final int KILLED = 137;

  private static final int SECONDS_TO_DIE = 5;

  private final Options options;
  private final JdkAccess jdk;
  private final Log log;

  Snapshots(Options options, JdkAccess jdk, Log log) {
    this.jdk = jdk;
    this.options = options;
    this.log = log;
  }

  Snapshot.Answer read(Snapshot.Question question, List<Suspect> suspects)
      throws StoppedHeap.NoSnapshot {
    // The rest of the limit is for judging without a snapshot, should this fail.
    long deadline = System.nanoTime() + options.timeout().toNanos() / 10 * 8;
    long used = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    refuseIfImpossible(used);
    try (SnapshotFolder folder = SnapshotFolder.createIn(options.dumpDir());
        java.io.Closeable unused = folder.lock()) {
      folder.writeQuestion(question, suspects);
      Process child = startChild(folder, used, suspects.size());
      try {
        if (Thread.currentThread().isInterrupted()) {
          throw new StoppedHeap.NoSnapshot(
              FAILED, "The check was cut short before the heap was dumped.");
        }
        log.debug("Dumping the heap for " + suspects.size() + " suspects");
        HotSpot.dumpHeap(folder.dump());
        await(child, folder, deadline);
        log.debug("The snapshot has been analysed");
        return folder.readAnswer();
      } finally {
        end(child);
      }
    } catch (IOException | URISyntaxException e) {
      throw new StoppedHeap.NoSnapshot(
          NO_DUMP,
          "No holder can be named, as the heap could not be dumped in "
              + options.dumpDir()
              + ": "
              + e);
    }
  }

  /** Deletes the dumps of JVMs that were killed, along with their children, while they took one. */
  public static void deleteWhatWasLeft(Path folder) {
    SnapshotFolder.deleteAbandoned(folder);
  }

  /** Not by onExit, which would start threads in the application's common pool. */
  private static void end(Process child) {
    boolean interrupted = Thread.interrupted();
    try {
      child.destroyForcibly().waitFor(SECONDS_TO_DIE, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void refuseIfImpossible(long used) throws StoppedHeap.NoSnapshot {
    if (options.dump()) {
      // A cleaning job may have removed the folder since the start.
      options.dumpDir().toFile().mkdirs();
    }
    long free = options.dumpDir().toFile().getUsableSpace();
    String cause = null;
    if (!options.dump()) {
      cause = "dump=off forbids a heap dump.";
    } else if (!HotSpot.isManageable()) {
      cause = "this runtime lacks the module jdk.management, which dumps the heap.";
    } else if (!Files.isExecutable(launcher())) {
      cause = "there is no " + launcher() + " to read a heap dump with.";
    } else if (used > options.maxDump()) {
      cause =
          "the heap holds "
              + used / MB
              + " MB. The option maxDump raises the limit of "
              + options.maxDump() / MB
              + " MB.";
    } else if (free < DumpSize.atWorst(used)) {
      long needed = spaceNeeded(used);
      if (free < needed) {
        cause =
            "a heap dump needs "
                + needed / MB
                + " MB and "
                + options.dumpDir()
                + " has "
                + free / MB
                + " MB free. The option dumpDir chooses another folder.";
      }
    }
    if (cause != null) {
      throw new StoppedHeap.NoSnapshot(NO_DUMP, "No holder can be named, as " + cause);
    }
  }

  /** Counting the objects is another pause, so it is done only when space is short. */
  private long spaceNeeded(long used) {
    try {
      // Under ZGC the count can hang.
      if (!HotSpot.isOn("UseZGC")) {
        long counted = DumpSize.of(jdk.diagnosticCommand("GC.class_histogram"));
        return counted > 0 ? counted : DumpSize.atWorst(used);
      }
    } catch (ReflectiveOperationException e) {
      log.debug("The objects could not be counted", e);
    }
    return DumpSize.atWorst(used);
  }

  private static Path launcher() {
    return Path.of(
        System.getProperty("java.home"), "bin", File.separatorChar == '\\' ? "java.exe" : "java");
  }

  private static Process startChild(SnapshotFolder folder, long used, int suspects)
      throws IOException, URISyntaxException {
    Path jar = Path.of(Snapshots.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ProcessBuilder builder =
        new ProcessBuilder(
            launcher().toString(),
            "-Xms32m",
            // Its tables are mapped files, so only the suspects count, and only if memory was
            // raised.
            "-Xmx" + Math.max(256, suspects / 1024) + "m",
            "-XX:-UsePerfData",
            "-XX:TieredStopAtLevel=" + (used < SMALL_HEAP ? 1 : 4),
            "-cp",
            jar.toString(),
            AnalysisMain.class.getName(),
            folder.path().toString());
    builder.command().addAll(1, SERIAL_COLLECTOR);
    // They may name this very agent.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    return builder.redirectErrorStream(true).redirectOutput(folder.output().toFile()).start();
  }

  // On JDK 22 to 24 there is a console without a terminal too, which only costs a few lines.
  @SuppressWarnings("SystemConsoleNull")
  private void await(Process child, SnapshotFolder folder, long deadline)
      throws IOException, StoppedHeap.NoSnapshot {
    try {
      child.getOutputStream().write('\n');
      child.getOutputStream().flush();
    } catch (IOException e) {
      log.debug("The child has already ended", e);
    }
    try {
      String shown = "";
      for (int seconds = 1; !child.waitFor(1, TimeUnit.SECONDS); seconds++) {
        if (System.nanoTime() - deadline > 0) {
          throw new StoppedHeap.NoSnapshot(
              FAILED,
              "Reading the heap dump took too long. The option timeout raises the limit of "
                  + options.timeout().toSeconds()
                  + " s.");
        }
        if (seconds >= QUIET_SECONDS
            && System.console() != null
            && !shown.equals(lastLine(folder))) {
          shown = lastLine(folder);
          log.info("checking, " + shown);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoppedHeap.NoSnapshot(
          FAILED, "The check was cut short while the heap dump was read.");
    }
    if (child.exitValue() != 0) {
      log.debug(output(folder));
      String cause =
          child.exitValue() == KILLED
              ? "it was killed, perhaps for lack of memory."
              : lastLine(folder);
      throw new StoppedHeap.NoSnapshot(
          FAILED,
          "The JVM that reads the heap dump ended with code " + child.exitValue() + ": " + cause);
    }
  }

  private static String lastLine(SnapshotFolder folder) throws IOException {
    return output(folder).lines().reduce("", (earlier, later) -> later);
  }

  private static String output(SnapshotFolder folder) throws IOException {
    return new String(Files.readAllBytes(folder.output()), StandardCharsets.UTF_8);
  }
}
