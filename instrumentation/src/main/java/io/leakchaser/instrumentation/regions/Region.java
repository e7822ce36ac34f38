package io.leakchaser.instrumentation.regions;

/**
 * What a method is to be, and for a transaction the index of its identifier among the parameters.
 */
record Region(Kind kind, int identifier) {
  enum Kind {
    INFER,
    CHECK,
    SHARE
  }

  static final int NO_IDENTIFIER = -1;
  static final Region INFER = new Region(Kind.INFER, NO_IDENTIFIER);
  static final Region SHARE = new Region(Kind.SHARE, NO_IDENTIFIER);
}
