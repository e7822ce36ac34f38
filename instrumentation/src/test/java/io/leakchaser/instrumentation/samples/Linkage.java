package io.leakchaser.instrumentation.samples;

/** Code that counts as linkage. */
public final class Linkage {
  private Linkage() {}

  public static class Initialised {
    public static final Object VALUE = new Object();
  }

  public static class Failing {
    public static final int VALUE = Integer.parseInt("x");
  }

  public static class Loader extends ClassLoader {
    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      synchronized (this) {
        try {
          return Class.forName(name);
        } catch (ClassNotFoundException e) {
          if (name.equals("handled")) {
            return Void.class;
          }
          throw e;
        }
      }
    }
  }
}
