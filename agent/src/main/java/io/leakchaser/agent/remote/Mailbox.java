package io.leakchaser.agent.remote;

import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Leaves replies in the JVM's agent properties. The command line reads those over the attach
 * connection and the application never sees them, so a reply needs no port and no shared file.
 */
public final class Mailbox {
  private static final String PACKAGE = "jdk.internal.vm";
  private static final int MOST_TICKETS = 32;

  private final Properties properties;

  public Mailbox(Instrumentation instrumentation) throws ReflectiveOperationException {
    Map<String, Set<Module>> exports = Map.of(PACKAGE, Set.of(Mailbox.class.getModule()));
    instrumentation.redefineModule(
        Object.class.getModule(), Set.of(), exports, Map.of(), Set.of(), Map.of());
    properties =
        (Properties)
            Class.forName(PACKAGE + ".VMSupport").getMethod("getAgentProperties").invoke(null);
  }

  /** Keeps an earlier reply from passing for the next. */
  public void clear(String key) {
    properties.remove(key);
  }

  public void post(String key, Reply reply) {
    properties.setProperty(key, reply.encode());
    // Tickets begin with their time, so the first is the oldest.
    String attaches = Request.Verb.ATTACH.answerKey();
    SortedSet<String> ticketed =
        new TreeSet<>(properties.stringPropertyNames()).subSet(attaches + ".", attaches + "/");
    if (ticketed.size() > MOST_TICKETS) {
      properties.remove(ticketed.first());
    }
  }
}
