package io.leakchaser.agent;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.options.OptionException;
import io.leakchaser.agent.options.Options;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** Reads the options and defines the hook, which has to exist before any class that names it. */
public final class Launcher {
  private static final int BAD_OPTION = 2;

  private Launcher() {}

  public static void launch(
      @Nullable String arguments, Instrumentation instrumentation, boolean attached)
      throws IOException, ReflectiveOperationException {
    JdkAccess jdk = new JdkAccess(instrumentation);
    jdk.defineHook();
    try {
      Options options = Options.parse(arguments, System.getProperties());
      options.prepareFolders();
      Agent.start(options, instrumentation, jdk);
    } catch (OptionException e) {
      System.err.println("LeakChaser: " + e.getMessage());
      if (!attached) {
        System.exit(BAD_OPTION);
      }
    }
  }
}
