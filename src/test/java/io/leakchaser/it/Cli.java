package io.leakchaser.it;

/** Runs the agent's command line. */
final class Cli {
  private Cli() {}

  static Run run(Object... arguments) {
    return Launch.java()
        .with("-XX:TieredStopAtLevel=1", "-jar", Project.AGENT_JAR)
        .with(arguments)
        .run();
  }
}
