package io.leakchaser.instrumentation.core;

/** The agent's view of the rewriting. None of these methods may throw. */
public interface Monitor {
  /**
   * The thread enters the agent's code. Returns false if it was there already, and the caller must
   * then not call exit.
   */
  boolean enter();

  void exit();

  /** The application is loading a class. The name is the internal one. */
  default void loading(String name, boolean ofJdk, int fileBytes) {}

  /** May be called while a class is loading. */
  void warn(String code, String message);
}
