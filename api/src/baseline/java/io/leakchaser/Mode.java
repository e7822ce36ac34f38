package io.leakchaser;

public enum Mode {
  INFER,
  CHECK
}
