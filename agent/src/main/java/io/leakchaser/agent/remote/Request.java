package io.leakchaser.agent.remote;

import org.jspecify.annotations.Nullable;

/** What the command line asks of a JVM. It travels as the argument of agentmain. */
public record Request(Verb verb, String options) {
  /** The option of a check that may pause for a snapshot, however long that takes. */
  public static final String SNAPSHOT = "snapshot";

  /** What is asked. */
  public enum Verb {
    ATTACH,
    CHECK,
    STOP;

    /** No option starts like this. */
    private String prefix() {
      return "!" + name() + " ";
    }

    /** The agent property that holds the latest answer. */
    public String answerKey() {
      return "io.leakchaser.answer." + name();
    }
  }

  /** Other tools load an agent with its options alone, which asks it to attach. */
  public static Request decode(@Nullable String argument) {
    String text = argument == null ? "" : argument;
    for (Verb verb : Verb.values()) {
      if (text.startsWith(verb.prefix())) {
        return new Request(verb, text.substring(verb.prefix().length()));
      }
    }
    return new Request(Verb.ATTACH, text);
  }

  public String encode() {
    return verb.prefix() + options;
  }
}
