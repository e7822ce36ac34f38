package io.leakchaser.agent.remote;

/** The agent's answer to a request: its result, or why it was refused. */
public record Reply(boolean done, String text) {
  public static Reply done(String result) {
    return new Reply(true, result);
  }

  public static Reply refused(String cause) {
    return new Reply(false, cause);
  }

  public static Reply decode(String encoded) {
    return new Reply(encoded.startsWith("+"), encoded.substring(1));
  }

  String encode() {
    return (done ? "+" : "-") + text;
  }
}
