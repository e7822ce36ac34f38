package io.leakchaser;

public final class Region implements AutoCloseable {
  private Region() {}

  public native void close();
}
