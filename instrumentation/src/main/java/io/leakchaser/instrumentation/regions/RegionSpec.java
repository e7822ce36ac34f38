package io.leakchaser.instrumentation.regions;

/**
 * What a method is to be, and for a transaction the index of its identifier among the parameters.
 */
record RegionSpec(Kind kind, int identifier) {
  enum Kind {
    INFER,
    CHECK,
    SHARE
  }

  static final int NO_IDENTIFIER = -1;
  static final RegionSpec INFER = new RegionSpec(Kind.INFER, NO_IDENTIFIER);
  static final RegionSpec SHARE = new RegionSpec(Kind.SHARE, NO_IDENTIFIER);
}
