package io.leakchaser.agent;

import io.leakchaser.agent.checking.Publisher;
import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.jvm.Log;
import io.leakchaser.agent.options.JvmArguments;
import io.leakchaser.agent.options.OptionException;
import io.leakchaser.agent.options.Options;
import io.leakchaser.agent.remote.Mailbox;
import io.leakchaser.agent.remote.Reply;
import io.leakchaser.agent.remote.Request;
import io.leakchaser.agent.report.ReportJson;
import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.tracker.check.Trigger;
import io.leakchaser.tracker.report.Origin;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts the agent, with the JVM or later, and answers the command line. */
public final class Launcher implements Consumer<@Nullable String> {
  private static final int BAD_OPTION = 2;

  private final Instrumentation instrumentation;
  private final AtomicReference<@Nullable Consumer<@Nullable String>> running;
  private @Nullable RunningAgent agent;
  private Log log = new Log();

  private Launcher(
      Instrumentation instrumentation,
      AtomicReference<@Nullable Consumer<@Nullable String>> running) {
    this.instrumentation = instrumentation;
    this.running = running;
  }

  /** While its agent runs, the launcher is in {@code running}, to be given later requests. */
  public static void launch(
      @Nullable String arguments,
      Instrumentation instrumentation,
      boolean attached,
      AtomicReference<@Nullable Consumer<@Nullable String>> running) {
    Launcher launcher = new Launcher(instrumentation, running);
    if (attached) {
      launcher.accept(arguments);
      return;
    }
    try {
      if (launcher.start(arguments, false) == null) {
        launcher.log.info("already running in this JVM, so these options are not used.");
      }
    } catch (OptionException e) {
      launcher.log.error(String.valueOf(e.getMessage()));
      System.exit(BAD_OPTION);
    } catch (Exception | Error e) {
      launcher.log.error("could not start, and stands aside: " + e);
    }
  }

  /** Returns the options in force, or null if an agent runs already. */
  private @Nullable Options start(@Nullable String arguments, boolean attached)
      throws IOException, ReflectiveOperationException {
    JdkAccess jdk = new JdkAccess(instrumentation);
    // The hook has to exist before any class that names it.
    jdk.defineHook();
    Options options =
        Options.parse(arguments, System.getProperties(), JvmArguments.read(instrumentation));
    if (agent == null) {
      log = new Log(options);
    }
    if (LeakChaserHook.isActive()) {
      return null;
    }
    options.prepareFolders();
    Publisher.prepare(options, log);
    try {
      agent = RunningAgent.start(options, instrumentation, jdk, attached);
    } catch (OptionException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      Publisher.standAside(options, log, e);
      if (!attached && options.exitCheck() && options.exitCode() != 0) {
        // A run that nothing has checked must not pass for a clean one.
        jdk.setExitCode(options.exitCode());
      }
      throw e;
    }
    running.set(this);
    return options;
  }

  /** Takes the argument of agentmain. The JVM serves one attach at a time. */
  @Override
  public void accept(@Nullable String argument) {
    Request request = Request.decode(argument);
    try {
      Mailbox mailbox = new Mailbox(instrumentation);
      mailbox.clear(request.answerKey());
      Reply reply = answer(request);
      if (request.verb() == Request.Verb.STOP) {
        mailbox.clear(Request.Verb.CHECK.answerKey());
      }
      mailbox.post(request.answerKey(), reply);
      if (!reply.done() && !request.encode().equals(argument)) {
        // Another tool has loaded the agent, and will not read the reply.
        log.error(reply.text());
      }
    } catch (ReflectiveOperationException e) {
      log.error("cannot answer, as this JDK keeps its agent properties in an unknown way: " + e);
    }
  }

  private Reply answer(Request request) {
    String jvm = "JVM " + ProcessHandle.current().pid();
    try {
      if (request.verb() == Request.Verb.ATTACH) {
        return attach(request.options(), jvm);
      }
      RunningAgent current = agent;
      if (current == null) {
        return Reply.refused(
            "the agent is not running in " + jvm + ". The command attach starts it.");
      }
      if (request.verb() == Request.Verb.CHECK) {
        boolean snapshot = request.options().equals(Request.SNAPSHOT);
        Trigger trigger = snapshot ? Trigger.SNAPSHOT_REQUEST : Trigger.REQUEST;
        return Reply.done(
            ReportJson.write(current.checkFromOutside(trigger).from(Origin.ofThisJvm())));
      }
      running.set(null);
      current.stop();
      return Reply.done("LeakChaser has stopped in " + jvm + ".");
    } catch (OptionException e) {
      return Reply.refused(String.valueOf(e.getMessage()));
    } catch (Exception | LinkageError e) {
      return Reply.refused("the agent failed in " + jvm + ": " + e);
    }
  }

  private Reply attach(String arguments, String jvm)
      throws IOException, ReflectiveOperationException {
    Options options = start(arguments, true);
    if (options == null) {
      return Reply.refused(
          "the agent is already running in " + jvm + ". To change its options, stop it first.");
    }
    Path folder = options.report();
    return Reply.done(
        "LeakChaser is watching what "
            + jvm
            + " creates from now on. Let it work for a while, then run check."
            + (folder == null ? "" : "\nReports go to " + folder.toAbsolutePath()));
  }
}
