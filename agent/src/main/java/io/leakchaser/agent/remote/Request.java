package io.leakchaser.agent.remote;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What the command line asks of a JVM. It travels as the argument of agentmain.
 *
 * @param ticket tells its answer from another command's; empty where the latest answer will do
 */
public record Request(Verb verb, String ticket, String options) {
  /** The option of a check that may pause for a snapshot, however long that takes. */
  public static final String SNAPSHOT = "snapshot";

  /** What is asked. */
  public enum Verb {
    ATTACH,
    CHECK,
    STOP;

    /** The agent property that holds the latest answer. */
    public String answerKey() {
      return "io.leakchaser.answer." + name();
    }
  }

  /** Of two attaches at once, one is refused, and the other must not read that refusal. */
  public static Request of(Verb verb, String options) {
    String ticket =
        "."
            + System.currentTimeMillis()
            + "."
            + Long.toHexString(ThreadLocalRandom.current().nextLong());
    return new Request(verb, verb == Verb.ATTACH ? ticket : "", options);
  }

  /** Other tools load an agent with its options alone, which asks it to attach. */
  public static Request decode(@Nullable String argument) {
    String text = argument == null ? "" : argument;
    int space = text.indexOf(' ');
    for (Verb verb : Verb.values()) {
      // No option starts like this.
      String prefix = "!" + verb.name();
      if (text.startsWith(prefix) && space >= 0) {
        return new Request(verb, text.substring(prefix.length(), space), text.substring(space + 1));
      }
    }
    return new Request(Verb.ATTACH, "", text);
  }

  public String encode() {
    return "!" + verb.name() + ticket + " " + options;
  }

  /** The agent property that will hold the answer. */
  public String answerKey() {
    return verb.answerKey() + ticket;
  }
}
