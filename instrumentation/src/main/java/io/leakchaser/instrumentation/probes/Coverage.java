package io.leakchaser.instrumentation.probes;

/** How many of the uses of a class's objects the probes see. */
public enum Coverage {
  /** Every call and field access, except by reflection and the methods inherited from Object. */
  ALL_USES,
  SOME_USES,
  NONE
}
