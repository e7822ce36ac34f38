package io.leakchaser.agent.options;

import io.leakchaser.offheap.OffHeapOptions;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * The agent's options, as docs/options.md describes them.
 *
 * @param transactions method patterns, not yet parsed; so are the shares
 * @param memory the limit of the agent's own heap, in bytes
 * @param interval the least time between automatic checks
 * @param maxDump the largest live heap to dump, in bytes
 * @param timeout the limit of one check
 * @param exitCode for when the check at exit has findings or is not complete; 0 leaves the
 *     application's own
 * @param beyondHeap null unless one of its options was given
 * @param maxPause the longest that the agent may stop the application unasked
 * @param hooksAskedFor whether sampler=hooks was given, and does not just follow from strict
 * @param processLimit in bytes, in place of the container's or the machine's
 * @param baseline a stored report, or its folder
 */
public record Options(
    List<String> transactions,
    List<String> shares,
    List<String> ignores,
    @Nullable Path report,
    boolean sampling,
    long staleness,
    boolean strict,
    long memory,
    Duration interval,
    boolean autoCheck,
    boolean exitCheck,
    boolean dump,
    Path dumpDir,
    long maxDump,
    Duration timeout,
    int exitCode,
    boolean entryPoints,
    boolean jmx,
    boolean debug,
    @Nullable OffHeapOptions beyondHeap,
    Sampler sampler,
    Duration maxPause,
    boolean hooksAskedFor,
    @Nullable Long processLimit,
    @Nullable Path baseline,
    boolean jsonLog) {

  /**
   * Reads the agent string and the leakchaser.* properties, without touching the disk.
   *
   * @param jvmArguments they have the values that a repeated -D has replaced in the properties
   * @throws OptionException for an unknown name or a bad value
   */
  public static Options parse(
      @Nullable String agentString, Properties system, List<String> jvmArguments) {
    Settings given =
        new Settings(Objects.requireNonNullElse(agentString, ""), system, jvmArguments);
    Sampler sampler =
        Sampler.valueOf(
            given.choice(Option.SAMPLER, List.of("auto", "jvm", "hooks")).toUpperCase(Locale.ROOT));
    return new Options(
        given.list(Option.TRANSACTION),
        given.list(Option.SHARE),
        given.list(Option.IGNORE),
        given.folder(Option.REPORT),
        given.isOn(Option.SAMPLING, true),
        given.number(Option.STALENESS, 1, Long.MAX_VALUE, 100),
        given.isOn(Option.STRICT, false),
        given.bytes(Option.MEMORY, 32L << 20),
        given.duration(Option.INTERVAL, /* zeroAllowed= */ true, Duration.ofSeconds(30)),
        given.isOn(Option.AUTO, true),
        given.isOn(Option.EXIT_CHECK, true),
        given.isOn(Option.DUMP, true),
        Objects.requireNonNullElse(given.folder(Option.DUMP_DIR), temporaryFolder(system)),
        given.bytes(Option.MAX_DUMP, 8L << 30),
        given.duration(Option.TIMEOUT, /* zeroAllowed= */ false, Duration.ofMinutes(2)),
        (int) given.number(Option.EXIT_CODE, 0, 255, 0),
        given.isOn(Option.ENTRY_POINTS, true),
        given.isOn(Option.JMX, false),
        given.isOn(Option.DEBUG, false),
        given.goesBeyondHeap() ? NativeOptions.of(given) : null,
        chooseSampler(sampler, given),
        given.duration(Option.MAX_PAUSE, /* zeroAllowed= */ false, Duration.ofMillis(200)),
        sampler == Sampler.HOOKS,
        given.has(Option.PROCESS_LIMIT) ? given.bytes(Option.PROCESS_LIMIT, 0) : null,
        given.file(Option.BASELINE),
        given.choice(Option.LOG, List.of("text", "json")).equals("json"));
  }

  /** With strict, one stale object is a finding, and the JVM's sample would seldom have it. */
  private static Sampler chooseSampler(Sampler chosen, Settings given) {
    return chosen == Sampler.AUTO && given.isOn(Option.STRICT, false) ? Sampler.HOOKS : chosen;
  }

  /**
   * Creates the folders that the user named, and proves that files can be made in them.
   *
   * @throws OptionException if not
   */
  public void prepareFolders() {
    if (report != null) {
      prepare(Option.REPORT, report);
    }
    // A read-only temporary folder is common in containers, and no reason to stop the application:
    // a check that needs a dump will say that it could not take one.
    if (dump && !dumpDir.equals(temporaryFolder(System.getProperties()))) {
      prepare(Option.DUMP_DIR, dumpDir);
    }
  }

  private static Path temporaryFolder(Properties system) {
    return Path.of(system.getProperty("java.io.tmpdir", System.getProperty("java.io.tmpdir")));
  }

  private static void prepare(Option option, Path folder) {
    // Files.createTempFile would set up the security providers before the application can.
    Path probe = folder.resolve(".leakchaser-".concat(Long.toHexString(System.nanoTime())));
    try {
      // On JDK 17 createDirectories refuses a link to a folder.
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.delete(Files.createFile(probe));
    } catch (IOException e) {
      throw new OptionException(
          "cannot write to the folder '"
              + folder
              + "' of option "
              + option.label
              + ": "
              + cause(e));
    }
  }

  /** The messages of these exceptions are only the path. */
  private static String cause(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException) {
      return failure.getMessage() + " is a file";
    }
    if (failure instanceof NoSuchFileException) {
      return "nothing can be created there";
    }
    return String.valueOf(failure.getMessage());
  }
}
