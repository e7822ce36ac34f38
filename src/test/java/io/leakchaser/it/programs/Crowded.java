package io.leakchaser.it.programs;

/** A {@link Server} that first defines as many classes as it is told, and then leaks. */
public final class Crowded {
  static final Plugins.Generator classes = new Plugins.Generator();

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      classes.generate(i);
    }
    Server.main(new String[] {"leak"});
  }
}
