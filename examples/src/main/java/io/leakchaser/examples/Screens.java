package io.leakchaser.examples;

import io.leakchaser.LeakChaser;
import java.util.ArrayList;
import java.util.List;

/**
 * Tier L. A screen and its configuration should die together, but the theme keeps the configuration
 * of every screen that was ever shown.
 */
public final class Screens {
  private static final Theme theme = new Theme();

  private Screens() {}

  public static void main(String[] args) {
    boolean fixed = Arguments.isFixed(args);
    for (int width : new int[] {640, 800, 1024}) {
      show(width, fixed);
    }
  }

  private static void show(int width, boolean fixed) {
    Configuration configuration = new Configuration(width);
    Screen screen = new Screen(configuration);
    LeakChaser.assertDiesBefore(configuration, screen, "a configuration goes with its screen");
    LeakChaser.assertDiesBeforeAlloc(screen, screen, "one screen at a time");

    theme.followers.add(configuration);
    screen.draw();
    if (fixed) {
      theme.followers.remove(configuration);
    }
  }

  record Configuration(int width) {}

  record Screen(Configuration configuration) {
    void draw() {
      System.out.println("Drew a screen " + configuration.width() + " wide");
    }
  }

  static final class Theme {
    final List<Configuration> followers = new ArrayList<>();
  }
}
