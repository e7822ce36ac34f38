package io.leakchaser.agent.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Leaves the agent's counting and reporting to the quick compiler. The optimising one would spend
 * seconds on it, which the application's methods then wait for, and 35 MB that it never gives back.
 */
final class CompilerDirective {
  private static final String MARK = "io/leakchaser/tracker/walk/*";

  /**
   * Not the code that hooks call, which runs as part of the application's. The JDK's methods are
   * there because linking our lambdas makes them hot.
   */
  private static final String DIRECTIVE =
      """
      [{c2: {Exclude: true}, match: [
        "io/leakchaser/tracker/walk/*.*", "io/leakchaser/tracker/census/*.*",
        "io/leakchaser/tracker/paths/*.*", "io/leakchaser/tracker/watch/*.*",
        "io/leakchaser/tracker/graph/*.*", "io/leakchaser/tracker/check/*.*",
        "io/leakchaser/tracker/pools/*.*", "io/leakchaser/instrumentation/causes/*.*",
        "io/leakchaser/tracker/bounds/*.*", "io/leakchaser/tracker/verdict/*.*",
        "io/leakchaser/agent/report/*.*", "jdk/internal/org/objectweb/asm/*.*", "jdk/internal/classfile/*.*",
        "java/lang/invoke/MethodType.*", "java/lang/invoke/MethodHandleNatives.*",
        "java/lang/invoke/MemberName*.*",
        "io/leakchaser/shaded/*.*"]}]
      """;

  private CompilerDirective() {}

  /** Does nothing if an earlier start has added it. */
  static void add(JdkAccess jdk) throws IOException, ReflectiveOperationException {
    if (HotSpot.isManageable()
        && !jdk.diagnosticCommand("Compiler.directives_print").contains(MARK)) {
      Path file =
          Path.of(
              System.getProperty("java.io.tmpdir"), "leakchaser-" + System.nanoTime() + ".json");
      Files.writeString(file, DIRECTIVE, StandardOpenOption.CREATE_NEW);
      try {
        jdk.diagnosticCommand("Compiler.directives_add \"" + file + "\"");
      } finally {
        Files.delete(file);
      }
    }
  }
}
