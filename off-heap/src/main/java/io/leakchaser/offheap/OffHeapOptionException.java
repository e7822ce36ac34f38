package io.leakchaser.offheap;

/** A model or peer that cannot be used. The message is all that the user needs to see. */
public final class OffHeapOptionException extends RuntimeException {
  private static final long serialVersionUID = 1;

  OffHeapOptionException(String message) {
    super(message);
  }
}
