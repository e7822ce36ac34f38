package io.leakchaser.agent.jvm;

import io.leakchaser.agent.options.Options;
import io.leakchaser.tracker.confirm.Snapshot;
import io.leakchaser.tracker.confirm.StoppedHeap;
import io.leakchaser.tracker.pools.KernelFiles;
import io.leakchaser.tracker.pools.ProcessStatus;
import io.leakchaser.tracker.pools.SystemLimits;
import io.leakchaser.tracker.suspect.Suspect;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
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

  // What the child takes beside its heap, and the least and the usual maximum of that heap.
  private static final long CHILD_BYTES = 48 * MB;
  private static final long LEAST_CHILD_HEAP = 32 * MB;
  private static final long USUAL_CHILD_HEAP = 256 * MB;
  private static final long HEAP_FOR_EACH_SUSPECT = 512;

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
    long childHeap = heapThatFits(used, suspects.size());
    try (SnapshotFolder folder = SnapshotFolder.createIn(options.dumpDir());
        Closeable unused = folder.lock()) {
      folder.writeQuestion(question, suspects);
      Process child = startChild(folder, used, childHeap);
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
      throw refusal("the heap could not be dumped in %s: %s", options.dumpDir(), e);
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
    if (!options.dump()) {
      throw refusal("dump=off forbids a heap dump.");
    } else if (!HotSpot.isManageable()) {
      throw refusal("this runtime lacks the module jdk.management, which dumps the heap.");
    } else if (!Files.isExecutable(launcher())) {
      throw refusal("there is no %s to read a heap dump with.", launcher());
    } else if (used > options.maxDump()) {
      throw refusal(
          "the heap holds %d MB. The option maxDump raises the limit of %d MB.",
          used / MB, options.maxDump() / MB);
    }
  }

  /**
   * The child's maximum heap. The child, the dump and the tables that it maps are all charged to
   * the container, whose largest process is killed if they do not fit.
   */
  private long heapThatFits(long used, int suspects) throws StoppedHeap.NoSnapshot {
    // A cleaning job may have removed the folder since the start.
    options.dumpDir().toFile().mkdirs();
    long disk = options.dumpDir().toFile().getUsableSpace();
    long room = roomUnderTheLimit();
    long least = LEAST_CHILD_HEAP + HEAP_FOR_EACH_SUSPECT * suspects;
    long files = DumpSize.atWorst(used);
    if (files > Math.min(disk, room - CHILD_BYTES - least)) {
      files = spaceNeeded(used);
    }
    if (files > disk) {
      throw refusal(
          "a heap dump needs %d MB and %s has %d MB free. The option dumpDir chooses another folder.",
          files / MB, options.dumpDir(), disk / MB);
    } else if (CHILD_BYTES + least + files > room) {
      throw refusal(
          "a heap dump and the JVM that reads it need %d MB, and %d MB are left under the process's"
              + " memory limit. That is the container's, or the option processLimit.",
          (CHILD_BYTES + least + files) / MB, Math.max(0, room) / MB);
    }
    return Math.min(Math.max(USUAL_CHILD_HEAP, 2 * least), room - CHILD_BYTES - files);
  }

  private long roomUnderTheLimit() {
    KernelFiles kernel = new KernelFiles(new File("/"));
    ProcessStatus status = ProcessStatus.read(kernel);
    long heap = Runtime.getRuntime().totalMemory();
    // Before JDK 21, ZGC's heap is shared memory that is mapped three times.
    long resident = status == null ? heap : status.anonymous() + Math.min(status.shared(), heap);
    return SystemLimits.read(kernel, options.processLimit()).memory() - resident;
  }

  private static StoppedHeap.NoSnapshot refusal(String cause, Object... values) {
    return new StoppedHeap.NoSnapshot(
        NO_DUMP, "No holder can be named, as " + String.format(Locale.ROOT, cause, values));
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

  private static Process startChild(SnapshotFolder folder, long used, long heap)
      throws IOException, URISyntaxException {
    Path jar = Path.of(Snapshots.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    ProcessBuilder builder =
        new ProcessBuilder(
            launcher().toString(),
            "-Xms32m",
            "-Xmx" + heap / MB + "m",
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
