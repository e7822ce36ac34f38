package io.leakchaser.agent.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import io.leakchaser.agent.remote.Reply;
import io.leakchaser.agent.remote.Request;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Properties;

/** The JVM that a command is meant for. */
final class Target {
  /** HotSpot drops the connection on a longer argument, which is "jar=request". */
  private static final int LONGEST_ARGUMENT = 1024;

  private final long pid;
  private final Path jar =
      Path.of(
          URI.create(Target.class.getProtectionDomain().getCodeSource().getLocation().toString()));

  Target(long pid) {
    this.pid = pid;
  }

  /** Returns the agent's result. */
  String ask(Request request) throws Failure {
    int excess = (jar + "=" + request.encode()).getBytes(UTF_8).length - LONGEST_ARGUMENT;
    if (excess > 0) {
      throw new Failure("the options are " + excess + " bytes longer than a JVM accepts.");
    }
    new Preflight(pid).run();
    String answer = exchange(request).getProperty(request.answerKey());
    if (answer == null) {
      throw new Failure(
          "the agent in JVM "
              + pid
              + " did not answer. See its standard error. If that JVM has loaded another version of the jar, use that one.");
    }
    Reply reply = Reply.decode(answer);
    if (!reply.done()) {
      throw new Failure(reply.text());
    }
    return reply.text();
  }

  private Properties exchange(Request request) throws Failure {
    try (ProgressPrinter waiting = new ProgressPrinter(pid)) {
      VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
      try {
        refuseIfTooOld(jvm.getSystemProperties().getProperty("java.specification.version", ""));
        waiting.connected(pid, request.verb());
        jvm.loadAgent(jar.toString(), request.encode());
        return jvm.getAgentProperties();
      } finally {
        jvm.detach();
      }
    } catch (AttachNotSupportedException e) {
      throw new Failure(
          "JVM "
              + pid
              + " does not accept an attach, as with -XX:+DisableAttachMechanism: "
              + e.getMessage());
    } catch (AgentLoadException | AgentInitializationException e) {
      String cause = String.valueOf(e.getMessage());
      throw new Failure(
          cause.contains("EnableDynamicAgentLoading")
              ? "JVM " + pid + " forbids loading an agent. It needs -XX:+EnableDynamicAgentLoading."
              : "JVM %d could not load %s, which it must be able to read at that path: %s"
                  .formatted(pid, jar, cause));
    } catch (IOException e) {
      throw new Failure("the connection to JVM " + pid + " failed: " + e.getMessage());
    }
  }

  private void refuseIfTooOld(String version) throws Failure {
    if (version.matches("1\\..*|9|1[0-6]")) {
      throw new Failure("JVM " + pid + " runs Java " + version + ", and the agent needs 17.");
    }
  }
}
