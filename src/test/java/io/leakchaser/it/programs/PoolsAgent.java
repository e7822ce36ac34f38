package io.leakchaser.it.programs;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.agent.jvmti.LibraryLoader;
import io.leakchaser.agent.pools.ProcessPools;
import io.leakchaser.tracker.pools.Taker;
import java.lang.instrument.Instrumentation;
import java.util.List;

/** An agent that only hands a program the measuring of its own pools. */
public final class PoolsAgent {
  private static Instrumentation instrumentation;

  private PoolsAgent() {}

  public static void premain(String arguments, Instrumentation given) {
    instrumentation = given;
  }

  static ProcessPools pools() throws Exception {
    JdkAccess jdk = new JdkAccess(instrumentation);
    jdk.defineHook();
    if (!Boolean.getBoolean("withoutLibrary")) {
      // By reflection, as what it returns is in another package once it is shaded.
      LibraryLoader.class.getMethod("load").invoke(null);
    }
    return new ProcessPools(
        instrumentation,
        () -> List.<Class<?>>of(instrumentation.getAllLoadedClasses()),
        jdk,
        Long.getLong("processLimit"));
  }

  static Instrumentation instrumentation() {
    return instrumentation;
  }

  static void print(String name, Object value) {
    System.out.println(name + "=" + value);
  }

  /** Each by the last word of its key, which is a method's name or a library's ending. */
  static void print(String pool, List<Taker> takers) {
    print(pool, String.join(" ", takers.stream().map(PoolsAgent::nameOf).sorted().toList()));
    for (Taker taker : takers) {
      String name = nameOf(taker);
      print(name + ".library", taker.library());
      print(name + ".stack", taker.stack());
      print(name + ".count", (long) taker.count().value());
      print(name + ".error", (long) taker.count().error());
      print(name + ".bytes", (long) taker.bytes().value());
      print(name + ".handles", taker.handles().keySet());
    }
  }

  private static String nameOf(Taker taker) {
    String key = taker.key();
    return taker.stack().isEmpty() ? key : key.substring(key.lastIndexOf('.') + 1);
  }
}
