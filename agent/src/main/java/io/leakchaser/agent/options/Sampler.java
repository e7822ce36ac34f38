package io.leakchaser.agent.options;

/** Who samples the objects that INFER judges. */
public enum Sampler {
  /** The JVM where the native library can run, and otherwise hooks. */
  AUTO,
  JVM,
  HOOKS
}
