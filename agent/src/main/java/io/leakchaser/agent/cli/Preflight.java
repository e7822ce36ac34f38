package io.leakchaser.agent.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes sure that a process is a JVM that can be attached to. An attach begins with SIGQUIT, which
 * ends most other processes, and JDK 17 sends it without looking.
 */
final class Preflight {
  private static final long SIGQUIT = 1 << 2;

  private final long pid;
  private final Path proc;

  Preflight(long pid) {
    this.pid = pid;
    proc = Path.of("/proc", Long.toString(pid));
  }

  void run() throws Failure {
    ProcessHandle.Info process =
        ProcessHandle.of(pid)
            .orElseThrow(() -> new Failure("there is no process " + pid + ". jps lists the JVMs."))
            .info();
    Optional<String> me = ProcessHandle.current().info().user();
    if (process.user().isPresent()
        && !process.user().equals(me)
        && !me.equals(Optional.of("root"))) {
      throw new Failure(
          "process %d belongs to the user %s. Run this command as that user."
              .formatted(pid, process.user().get()));
    }
    if (Files.exists(proc.resolve("maps"))) {
      inspectOnLinux();
    } else if (VirtualMachine.list().stream().noneMatch(jvm -> jvm.id().equals("" + pid))) {
      throw new Failure("process " + pid + " is not among the JVMs that jps lists.");
    }
  }

  private void inspectOnLinux() throws Failure {
    try {
      if (!isJvm()) {
        throw new Failure("process " + pid + " is not a JVM. jps lists the JVMs.");
      }
      if (!status("Tgid").equals("" + pid)) {
        throw new Failure(pid + " is a thread. Its JVM is process " + status("Tgid") + ".");
      }
      List<String> arguments = List.of(read("cmdline").split("\0"));
      if (arguments.lastIndexOf("-XX:+DisableAttachMechanism")
          > arguments.lastIndexOf("-XX:-DisableAttachMechanism")) {
        throw new Failure("JVM " + pid + " was started with -XX:+DisableAttachMechanism.");
      }
      if ((Long.parseUnsignedLong(status("SigCgt"), 16) & SIGQUIT) == 0 && !isListening()) {
        throw new Failure(
            "JVM " + pid + " is not ready for an attach: it is starting, or was run with -Xrs.");
      }
    } catch (IOException e) {
      throw new Failure("cannot tell whether process " + pid + " is a JVM: " + e);
    }
  }

  /**
   * The maps of a process with a Linux capability are closed even to its user; its threads' names
   * are not.
   */
  private boolean isJvm() throws IOException {
    try {
      return read("maps").contains("/libjvm.so");
    } catch (AccessDeniedException e) {
      try (Stream<Path> threads = Files.list(proc.resolve("task"))) {
        return threads.anyMatch(Preflight::isVmThread);
      }
    }
  }

  private static boolean isVmThread(Path thread) {
    try {
      return Files.readString(thread.resolve("comm"), ISO_8859_1).strip().equals("VM Thread");
    } catch (IOException e) {
      // The thread has ended since it was listed.
      return false;
    }
  }

  /**
   * A JVM that listens already is sent no signal. The socket is named after the pid in the JVM's
   * own namespace.
   */
  private boolean isListening() throws IOException {
    String innermost = status("NSpid").replaceAll(".*\\s", "");
    Path root = Files.isReadable(proc.resolve("root/tmp")) ? proc.resolve("root") : Path.of("/");
    return Files.exists(root.resolve("tmp/.java_pid" + innermost));
  }

  private String status(String name) throws IOException {
    return read("status")
        .lines()
        .filter(line -> line.startsWith(name + ":"))
        .map(line -> line.substring(name.length() + 1).strip())
        .findFirst()
        .orElse("");
  }

  private String read(String file) throws IOException {
    return Files.readString(proc.resolve(file), ISO_8859_1);
  }
}
