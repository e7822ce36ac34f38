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
      compare(benchmark, 1, agent);
    }
    compare("request", 16, agent);
  }

  private static void compare(String benchmark, int threads, String agent) throws RunnerException {
    double plain = nanos(benchmark, threads, "-Dplain");
    double watched = nanos(benchmark, threads, agent);
    System.out.printf(
        Locale.ROOT,
        "%-30s %2d threads %9.1f ns, with the agent %9.1f ns, %.2fx%n",
        benchmark,
        threads,
        plain,
        watched,
        watched / plain);
  }

  /** The time between completions, over all threads. */
  private static double nanos(String benchmark, int threads, String flag) throws RunnerException {
    OptionsBuilder options = new OptionsBuilder();
    options
        .include("Costs\\." + benchmark + "$")
        .mode(Mode.Throughput)
        .timeUnit(TimeUnit.NANOSECONDS)
        .threads(threads)
        .forks(1)
        .jvmArgs("-Xms512m", "-Xmx512m", flag)
        .warmupIterations(6)
        .warmupTime(TimeValue.seconds(1))
        .measurementIterations(4)
        .measurementTime(TimeValue.seconds(1))
        .verbosity(VerboseMode.SILENT);
    return 1 / new Runner(options.build()).runSingle().getPrimaryResult().getScore();
  }
}
