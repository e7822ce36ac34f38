package io.leakchaser.agent.options;

/** A wrong option. The message is one line, and all that the user needs to see. */
public final class OptionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public OptionException(String message) {
    // The message quotes the user's text, which must not drive the terminal.
    super(message.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?"));
  }
}
