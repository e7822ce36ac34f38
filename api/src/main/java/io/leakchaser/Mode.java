package io.leakchaser;

/** How the objects of a transaction are judged once they are past their deadline. */
public enum Mode {
  /** They are a leak if they keep piling up. Objects are sampled, so it costs little. */
  INFER,

  /** Even one is an escape, unless it was created in a share region. Every object is tracked. */
  CHECK
}
