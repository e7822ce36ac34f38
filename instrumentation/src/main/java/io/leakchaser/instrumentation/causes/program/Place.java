package io.leakchaser.instrumentation.causes.program;

/** An instruction in code that has been parsed. What outlasts a reading is its {@link Spot}. */
public record Place(MethodCode code, int index) {
  public MemberRef method() {
    return code.method();
  }

  public Spot spot() {
    return code.spot(index);
  }
}
