package io.leakchaser.agent.cli;

/** Why a command could not be carried out, in words for its user. */
final class Failure extends Exception {
  private static final long serialVersionUID = 1;

  Failure(String message) {
    super(message);
  }
}
