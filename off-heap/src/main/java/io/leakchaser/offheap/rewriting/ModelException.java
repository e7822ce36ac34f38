package io.leakchaser.offheap.rewriting;

/** A model or peer that cannot be used. The message is all that the user needs to see. */
public final class ModelException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ModelException(String message) {
    super(message);
  }
}
