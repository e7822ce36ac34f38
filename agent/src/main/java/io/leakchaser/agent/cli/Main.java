package io.leakchaser.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.leakchaser.agent.remote.Request;
import io.leakchaser.agent.report.HtmlReport;
import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.agent.report.ReportReader;
import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.report.Report;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code java -jar leakchaser-agent.jar} runs. */
@Command(
    name = "java -jar leakchaser-agent.jar",
    description = "Finds memory leaks in a running JVM, or in its heap dumps.",
    subcommands = Analyze.class,
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = CommandLine.ScopeType.INHERIT,
    synopsisSubcommandLabel = "COMMAND")
public final class Main {
  private static final int FINDINGS = 1;
  private static final int FAILED = 2;
  private static final long LARGEST_REPORT_BYTES = 256 << 20;
  private static final String PID = "The JVM's process id, as jps lists it.";

  enum Format {
    TEXT,
    HTML,
    JSON
  }

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setSubcommandsCaseInsensitive(true)
            .setExpandAtFiles(false)
            .registerConverter(long.class, Main::pid)
            .setExecutionExceptionHandler(
                (e, command, parsed) -> {
                  say(e instanceof Failure ? String.valueOf(e.getMessage()) : e.toString());
                  return FAILED;
                })
            // The default for a crash is 1, which would read as findings.
            .setExitCodeExceptionMapper(e -> FAILED)
            .execute(arguments));
  }

  static void say(String message) {
    System.err.println(TextReport.line(message));
  }

  private static long pid(String text) {
    if (!text.strip().matches("[1-9][0-9]{0,8}")) {
      throw new CommandLine.TypeConversionException("'" + text + "' is not a process id");
    }
    return Long.parseLong(text.strip());
  }

  @Command(name = "attach", description = "Starts the agent in a running JVM.")
  void attach(
      @Parameters(index = "0", paramLabel = "PID", description = PID) long pid,
      @Parameters(
              index = "1..*",
              paramLabel = "OPTIONS",
              description = "The agent's options as name=value, with commas or spaces between.")
          @Nullable List<String> options)
      throws Failure {
    String joined = options == null ? "" : String.join(",", options);
    System.out.println(ask(pid, Request.Verb.ATTACH, joined));
  }

  @Command(
      name = "check",
      description = "Runs a check and prints its report.",
      exitCodeListHeading = "Exit codes:%n",
      exitCodeList = {"0:no findings", "1:findings", "2:it could not check, or not everything"})
  int check(
      @Parameters(paramLabel = "PID", description = PID) long pid,
      @Option(
              names = "--snapshot",
              description = "Judges from a heap dump, however long that stops the JVM.")
          boolean snapshot,
      @CommandLine.Mixin Accepted accepted,
      @CommandLine.Mixin Output output)
      throws Failure {
    Report report =
        accepted
            .review()
            .apply(ReportJson.read(ask(pid, Request.Verb.CHECK, snapshot ? Request.SNAPSHOT : "")));
    output.print(report);
    return exitCode(report);
  }

  static int exitCode(Report report) {
    if (!report.findings().isEmpty()) {
      return FINDINGS;
    }
    return report.status() == Report.Status.COMPLETE ? 0 : FAILED;
  }

  @Command(name = "stop", description = "Takes the hooks out and frees the agent's memory.")
  void stop(@Parameters(paramLabel = "PID", description = PID) long pid) throws Failure {
    System.out.println(ask(pid, Request.Verb.STOP, ""));
  }

  @Command(
      name = "report",
      description = "Prints a stored report, or compares it with a baseline.",
      exitCodeListHeading = "Exit codes:%n",
      exitCodeList = {
        "0:it was printed; with a baseline, nothing is new or markedly worse",
        "1:something is new or markedly worse than in the baseline",
        "2:it could not be read or, with a baseline, is not complete"
      })
  int report(
      @Parameters(paramLabel = "FILE", description = "A report.json, or its folder.") Path file,
      @CommandLine.Mixin Accepted accepted,
      @CommandLine.Mixin Output output)
      throws Failure {
    Report report = accepted.review().apply(read(file));
    output.print(report);
    return accepted.hasBaseline() ? exitCode(report) : 0;
  }

  static Report read(Path file) throws Failure {
    try {
      return ReportReader.read(file, LARGEST_REPORT_BYTES);
    } catch (ReportReader.Unreadable e) {
      throw new Failure(String.valueOf(e.getMessage()));
    }
  }

  private static String ask(long pid, Request.Verb verb, String options) throws Failure {
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new Failure("this Java runtime lacks the module jdk.attach. Use the java of a JDK.");
    }
    return new Target(pid).ask(Request.of(verb, options));
  }

  /** How a report is printed. */
  static final class Output {
    @Option(
        names = {"-f", "--format"},
        paramLabel = "FORMAT",
        description = "text (the default), html or json.")
    private Format format = Format.TEXT;

    Format format() {
      return format;
    }

    void print(Report report) throws Failure {
      try {
        switch (format) {
          case TEXT -> System.out.println(TextReport.render(report));
          // These two are UTF-8 whatever the terminal is.
          case HTML -> System.out.writeBytes(HtmlReport.render(report).getBytes(UTF_8));
          case JSON -> System.out.writeBytes(ReportJson.write(report).getBytes(UTF_8));
        }
      } catch (OutOfMemoryError e) {
        throw new Failure(
            "the report is too large for this JVM's heap. Give it more, as in java -Xmx2g.");
      }
      if (System.out.checkError()) {
        throw new Failure("the report could not be written to standard output.");
      }
    }
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"LeakChaser " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
