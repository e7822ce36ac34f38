package io.leakchaser.agent.jvm;

import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.report.LogEvent;
import io.leakchaser.agent.report.TextReport;
import io.leakchaser.tracker.report.Finding;
import io.leakchaser.tracker.report.Report;
import io.leakchaser.tracker.run.Warning;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Prints all that the agent says on standard error: as text or, with log=json, as JSON lines. */
public final class Log {
  private final boolean debug;
  private final boolean json;
  private final long started = System.nanoTime();

  public Log(Options options) {
    debug = options.debug();
    json = options.jsonLog();
  }

  /** For what has to be said before the options are known. */
  public Log() {
    debug = false;
    json = false;
  }

  public void finding(Finding finding) {
    print(json ? LogEvent.finding(finding) : TextReport.render(finding) + System.lineSeparator());
  }

  /** A finding is withdrawn as it has stopped growing, or as the baseline now covers it. */
  public void withdrawal(Finding finding, boolean inBaseline) {
    print(
        json
            ? LogEvent.withdrawal(finding, inBaseline)
            : TextReport.withdrawal(finding, inBaseline));
  }

  public void gone(Finding finding) {
    print(json ? LogEvent.gone(finding) : TextReport.gone(finding));
  }

  public void warning(Warning warning) {
    print(json ? LogEvent.warning(warning) : TextReport.render(warning));
  }

  public void summary(Report report) {
    print(json ? LogEvent.summary(report) : TextReport.summary(report));
  }

  /** As text, it is one line that begins with the agent's name. So is an error. */
  public void info(String message) {
    print(json ? LogEvent.message(LogEvent.Level.INFO, message, null) : TextReport.line(message));
  }

  public void error(String message) {
    print(json ? LogEvent.message(LogEvent.Level.ERROR, message, null) : TextReport.line(message));
  }

  public void debug(String message) {
    debug(message, null);
  }

  /** As text, it goes through a relocated SLF4J that is loaded only then. */
  public void debug(String message, @Nullable Throwable cause) {
    if (debug && json) {
      print(LogEvent.message(LogEvent.Level.DEBUG, message, cause));
    } else if (debug) {
      long millis = (System.nanoTime() - started) / 1_000_000;
      LoggerFactory.getLogger("LeakChaser").info(millis + " ms: " + message, cause);
    }
  }

  private static void print(String text) {
    System.err.println(text);
  }
}
