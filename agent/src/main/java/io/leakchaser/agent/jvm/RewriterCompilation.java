package io.leakchaser.agent.jvm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Keeps the optimising compiler off the bytecode rewriter. It would spend seconds on code that is
 * hot only while classes load, and the application's own methods would wait behind it.
 */
public final class RewriterCompilation {
  private static final String DIRECTIVE =
      """
      [{match: ["io/leakchaser/shaded/asm/*.*", "io/leakchaser/instrumentation/*.*"],
        c2: {Exclude: true}}]
      """;

  private RewriterCompilation() {}

  /** Adds a compiler directive, which names our classes alone and lasts as long as the JVM. */
  public static void keepQuick(JdkAccess jdk, Log log) {
    try {
      if (HotSpot.isManageable()
          && hasQuickCompiler(jdk.diagnosticCommand("VM.flags"))
          && !jdk.diagnosticCommand("Compiler.directives_print").contains("io/leakchaser/")) {
        add(jdk);
      }
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
      log.debug("The compiler directive was not added, so the start is slower", e);
    }
  }

  private static boolean hasQuickCompiler(String flags) {
    return !flags.contains("-TieredCompilation") && !flags.contains("CompilationMode=high-only");
  }

  private static void add(JdkAccess jdk) throws IOException, ReflectiveOperationException {
    // Files.createTempFile would start SecureRandom, which takes longer than this saves.
    Path file =
        Path.of(System.getProperty("java.io.tmpdir"), "leakchaser-" + System.nanoTime() + ".json");
    Files.writeString(file, DIRECTIVE, StandardOpenOption.CREATE_NEW);
    try {
      jdk.diagnosticCommand("Compiler.directives_add \"" + file + "\"");
    } finally {
      Files.delete(file);
    }
  }
}
