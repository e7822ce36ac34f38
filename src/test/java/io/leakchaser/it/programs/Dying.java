package io.leakchaser.it.programs;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/** Dies of an OutOfMemoryError, in the way that its argument names. */
public final class Dying {
  private static final List<Object> kept = new ArrayList<>();

  /** Is loaded again and again. */
  public static final class Plugin {}

  private Dying() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    Thread.currentThread().setName("GET /export?card=" + Dumped.SECRET);
    URL[] here = {Dying.class.getProtectionDomain().getCodeSource().getLocation()};
    while (true) {
      kept.add(
          switch (arguments[0]) {
            case "array" -> new byte[500 << 20];
            case "recursion" -> descend(1_000);
            default ->
                new URLClassLoader(here, null)
                    .loadClass(Plugin.class.getName())
                    .getConstructor()
                    .newInstance();
          });
    }
  }

  private static Object descend(int levels) {
    return levels == 0 ? new byte[1 << 20] : turn(levels);
  }

  private static Object turn(int levels) {
    return descend(levels - 1);
  }
}
