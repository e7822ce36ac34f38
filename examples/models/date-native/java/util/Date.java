package java.util;

/** Leaves toString to a peer. */
public class Date {
  @Override
  public native String toString();
}
