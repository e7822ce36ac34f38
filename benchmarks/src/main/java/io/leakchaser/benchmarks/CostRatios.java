package io.leakchaser.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link Costs} with and without the agent. */
public final class CostRatios {
  /** The seconds of a JVM's life that are measured. */
  private record Window(int from, int to) {}

  /** The sample is still dense. */
  private static final Window EARLY = new Window(6, 10);

  /** The first two walks are over. */
  private static final Window SETTLED = new Window(50, 65);

  private CostRatios() {}

  public static void main(String[] arguments) throws RunnerException {
    String agent = "-javaagent:" + arguments[0] + "=exitCheck=off";
    for (String benchmark :
        List.of(
            "allocation",
            "inferTransaction",
            "checkTransactionWithOneObject",
            "assertion",
            "request")) {
      compare(benchmark, 1, EARLY, agent);
    }
    compare("request", 16, EARLY, agent);
    compare("request", 16, SETTLED, agent);
  }

  private static void compare(String benchmark, int threads, Window window, String agent)
      throws RunnerException {
    double plain = nanos(benchmark, threads, window, "-Dplain");
    double watched = nanos(benchmark, threads, window, agent);
    System.out.printf(
        Locale.ROOT,
        "%-30s %2d threads, from %2d s %9.1f ns, with the agent %9.1f ns, %.2fx%n",
        benchmark,
        threads,
        window.from(),
        plain,
        watched,
        watched / plain);
  }

  /** The time between completions, over all threads. */
  private static double nanos(String benchmark, int threads, Window window, String flag)
      throws RunnerException {
    OptionsBuilder options = new OptionsBuilder();
    options
        .include("Costs\\." + benchmark + "$")
        .mode(Mode.Throughput)
        .timeUnit(TimeUnit.NANOSECONDS)
        .threads(threads)
        .forks(1)
        .jvmArgs("-Xms512m", "-Xmx512m", flag)
        .warmupIterations(window.from())
        .warmupTime(TimeValue.seconds(1))
        .measurementIterations(window.to() - window.from())
        .measurementTime(TimeValue.seconds(1))
        .verbosity(VerboseMode.SILENT);
    return 1 / new Runner(options.build()).runSingle().getPrimaryResult().getScore();
  }
}
