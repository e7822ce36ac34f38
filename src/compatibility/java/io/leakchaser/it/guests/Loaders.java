package io.leakchaser.it.guests;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Class loaders that a container has dropped, and that nothing may keep alive. */
final class Loaders {
  private final List<WeakReference<ClassLoader>> dropped = new ArrayList<>();

  void add(ClassLoader loader) {
    dropped.add(new WeakReference<>(loader));
  }

  /** Asks for no check, which would make the agent let go of more than it does by itself. */
  void printHowManyDie() throws InterruptedException {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    while (dead() < dropped.size() && System.nanoTime() - end < 0) {
      System.gc();
      Thread.sleep(100);
    }
    System.out.println(dead() + " of " + dropped.size() + " loaders died");
  }

  private long dead() {
    return dropped.stream().filter(loader -> loader.refersTo(null)).count();
  }
}
