package java.util;

/** Replaces toString. The constructors and all other methods stay real. */
public class Date {
  private transient long fastTime;

  @Override
  public String toString() {
    return fastTime > 0 ? "some time after 1970, says the model" : "long ago, says the model";
  }
}
