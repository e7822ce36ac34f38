package io.leakchaser.junit;

import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Starts the agent in this JVM. A JVM may not attach to itself, so a second one does it. */
final class SelfAttach {
  private static final String AGENT_CLASS = "io/leakchaser/agent/Premain.class";

  /** They may name a debugger's port, or other agents. */
  private static final Set<String> JVM_OPTION_VARIABLES =
      Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private SelfAttach() {}

  static Agent.Search search() {
    // A second agent would lack the first one's options, and could pass a test that should fail.
    String obstacle =
        HookAgent.hasStarted()
            ? "has failed or was stopped. Standard error has the cause of a failure."
            : "could not be attached: " + attach() + "\n\n" + BuildLines.text();
    return new Agent.Search(HookAgent.isRunning() ? new HookAgent() : null, obstacle);
  }

  /** Returns what there is to say, should the agent not be running afterwards. */
  private static String attach() {
    try {
      URL agentClass = SelfAttach.class.getClassLoader().getResource(AGENT_CLASS);
      if (agentClass == null || !(agentClass.openConnection() instanceof JarURLConnection jar)) {
        return "leakchaser-agent.jar is not on the class path.";
      }
      ProcessBuilder builder = new ProcessBuilder(command(Path.of(jar.getJarFileURL().toURI())));
      builder.environment().keySet().removeAll(JVM_OPTION_VARIABLES);
      Process process = builder.redirectErrorStream(true).start();
      try (var output = process.getInputStream()) {
        String said = new String(output.readAllBytes(), Charset.defaultCharset());
        return said.strip().replaceFirst("^LeakChaser: ", "");
      }
    } catch (IOException | URISyntaxException e) {
      return e.toString();
    }
  }

  private static List<String> command(Path jar) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-jar", jar.toString()));
    command.addAll(List.of("attach", Long.toString(ProcessHandle.current().pid())));
    if (System.getProperty("leakchaser.exitCheck") == null) {
      // No test would hear of its result.
      command.add("exitCheck=off");
    }
    return command;
  }
}
