package io.leakchaser.agent.cli;

import io.leakchaser.tracker.dumps.DumpAnalysis;
import io.leakchaser.tracker.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command for heap dumps that users bring. */
@Command(
    name = "analyze",
    aliases = "analyse",
    description = "Names the largest holders in a heap dump, or those that grew between two.",
    exitCodeListHeading = "Exit codes:%n",
    exitCodeList = {"0:no findings", "1:findings", "2:it could not check, or not everything"})
final class Analyze implements Callable<Integer> {
  /** Smaller files are done before anybody wonders. */
  private static final long QUIET_BYTES = 32 << 20;

  @Parameters(index = "0", paramLabel = "DUMP", description = "An HPROF file, plain or gzipped.")
  private Path dump = Path.of("");

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "LATER_DUMP",
      description = "A second dump of the same program. Their order does not matter.")
  private @Nullable Path other;

  @Option(
      names = "--scratch",
      paramLabel = "FOLDER",
      description = "Where to keep working files. The default is the temporary folder.")
  private Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

  @Mixin private Asked asked = new Asked();
  @Mixin private ProgramCode classPath = new ProgramCode();
  @Mixin private Accepted accepted = new Accepted();
  @Mixin private Main.Output output = new Main.Output();

  private final long started = System.nanoTime();
  private boolean large;

  @Override
  public Integer call() throws Failure {
    Report report = accepted.review().apply(analyze());
    output.print(report);
    return Main.exitCode(report);
  }

  private Report analyze() throws Failure {
    if (!Files.isDirectory(scratch)) {
      throw new Failure("there is no folder " + scratch + " for working files. See --scratch.");
    }
    DumpAnalysis analysis =
        new DumpAnalysis(
            scratch, asked.questions(output.format()), classPath.code(), this::showProgress);
    try {
      return other == null
          ? analysis.of(checked(dump))
          : analysis.of(checked(dump), checked(other));
    } catch (IOException e) {
      throw new Failure(String.valueOf(e.getMessage()));
    } catch (OutOfMemoryError e) {
      throw new Failure("the analysis ran out of memory. Give it more, as in java -Xmx2g -jar.");
    } catch (RuntimeException | InternalError e) {
      throw new Failure("the dump could not be analysed. It may be damaged, or have changed: " + e);
    }
  }

  private Path checked(Path file) throws Failure, IOException {
    if (!Files.exists(file)) {
      throw new Failure("there is no file " + file);
    }
    if (Files.isDirectory(file)) {
      throw new Failure(file + " is a folder, not a heap dump.");
    }
    if (!Files.isReadable(file)) {
      throw new Failure(
          "there is no permission to read "
              + file
              + ". A JVM makes its dumps readable by its own user only.");
    }
    large |= Files.size(file) > QUIET_BYTES;
    return file;
  }

  /** A file that is no dump is refused before the first step, so its error stands alone. */
  private void showProgress(String step) {
    long seconds = (System.nanoTime() - started) / 1_000_000_000;
    if (large || seconds >= 5) {
      Main.say("[" + seconds + " s] " + step);
    }
  }
}
