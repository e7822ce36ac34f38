package io.leakchaser.agent.jvmti;

import io.leakchaser.hook.LeakChaserLibrary;

/** Knows the collector whose young collections keep every sampled object: generational ZGC. */
final class Pinning {
  private static final int FIRST_WITH_GENERATIONS = 21;
  private static final int FIRST_WITH_GENERATIONS_BY_DEFAULT = 23;
  private static final double FREE_SHARE_OF_THE_HEAP = 0.01;

  private Pinning() {}

  /** The bytes of sampled objects beyond which samples are thinned; 0 if they pin nothing. */
  static long freeBytes(LeakChaserLibrary library) throws LibraryUnavailableException {
    int version = Runtime.version().feature();
    try {
      return version >= FIRST_WITH_GENERATIONS && isGenerationalZgc(version, library.jvmArguments())
          ? (long) (FREE_SHARE_OF_THE_HEAP * Runtime.getRuntime().maxMemory())
          : 0;
    } catch (ReflectiveOperationException e) {
      throw new LibraryUnavailableException("this JVM's options cannot be read: " + e);
    }
  }

  static boolean isGenerationalZgc(int version, String... arguments) {
    boolean byDefault = version >= FIRST_WITH_GENERATIONS_BY_DEFAULT;
    // Later versions ignore the flag.
    return isOn("UseZGC", false, arguments)
        && (version > FIRST_WITH_GENERATIONS_BY_DEFAULT
            || isOn("ZGenerational", byDefault, arguments));
  }

  /** The last mention counts. A flag from a flags file has no prefix. */
  private static boolean isOn(String flag, boolean byDefault, String[] arguments) {
    boolean on = byDefault;
    for (String argument : arguments) {
      String setting = argument.replace("-XX:", "");
      if (setting.endsWith(flag) && setting.length() == flag.length() + 1) {
        on = setting.startsWith("+");
      }
    }
    return on;
  }
}
