package io.leakchaser.agent.jvm;

import io.leakchaser.hook.LeakChaserLibrary;

/** Recognises the one collector whose young collections clear no weak reference of any kind. */
public final class GenerationalZgc {
  private static final int FIRST_WITH_GENERATIONS = 21;
  private static final int FIRST_WITH_GENERATIONS_BY_DEFAULT = 23;

  private GenerationalZgc() {}

  public static boolean isInUse(LeakChaserLibrary library) {
    int version = Runtime.version().feature();
    try {
      return version >= FIRST_WITH_GENERATIONS && isChosen(version, library.jvmArguments());
    } catch (ReflectiveOperationException e) {
      // A later JDK may hide its arguments, which is no reason to refuse it.
      return false;
    }
  }

  static boolean isChosen(int version, String... arguments) {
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
