package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Region;
import java.util.List;

/** Needs allocation hooks only once it runs. This class itself does not mention the API. */
@SuppressWarnings("unused")
public final class FirstHooks {
  private static Object own;
  private static Object ofCallee;
  private static Object ofJdk;
  private static Object firstScreen;

  private static final class Screen {}

  private static final class Checked {
    static void run() {
      try (Region region = LeakChaser.transaction(new Object())) {
        own = new int[1];
        ofCallee = make();
        ofJdk = List.of(FirstHooks.class);
      }
    }

    static void isTheOnlyOne(Object screen) {
      LeakChaser.assertDiesBeforeAlloc(screen, screen);
    }
  }

  private FirstHooks() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    firstScreen = new Screen();
    printWhetherArmed();
    Checked.run();
    printWhetherArmed();
    Checked.isTheOnlyOne(firstScreen);
    // This method still runs its old code.
    Object second = new Screen();
  }

  private static Object make() {
    return new long[1];
  }

  private static void printWhetherArmed() throws ReflectiveOperationException {
    System.out.println(
        "armed: " + Class.forName("java.lang.LeakChaserHook").getField("armed").get(null));
  }
}
