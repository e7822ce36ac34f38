package io.leakchaser.instrumentation;

/** Tells the hook that the JVM is about to run the application's shutdown hooks. */
final class ExitEdit implements MethodEdit.Spliced {
  static final String SHUTDOWN_HOOKS = "java/lang/ApplicationShutdownHooks";

  @Override
  public boolean appliesTo(ClassFile.Method method) {
    return method.name().equals("runHooks");
  }

  @Override
  public void plan(Splices splices) {
    splices.atEntry().call(Hook.EXITING);
  }

  @Override
  public String loss(ClassFile.Method method) {
    return "there is no check at exit";
  }
}
