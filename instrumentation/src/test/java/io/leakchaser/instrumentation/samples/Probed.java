package io.leakchaser.instrumentation.samples;

import java.util.Random;
import java.util.function.Consumer;

/** Objects, and the ways to use them. */
public final class Probed {
  private Probed() {}

  public interface Greeter {
    default void greet() {}
  }

  public static class Parent {
    public void inherited() {}
  }

  /** An inner class: its constructor writes a field before super(). */
  public class Item extends Parent implements Greeter {
    public long wide;
    private Item next;

    Item(Item previous) {
      if (previous != null) {
        previous.next = this;
      }
    }

    void own() {}

    Object outer() {
      return Probed.this;
    }

    boolean precedes(Item other) {
      return other.next == this;
    }
  }

  public static class JdkHeir extends Random {}

  public static class WithNative {
    public native void unseen();
  }

  public static class WithJdkDefault implements Consumer<Object> {
    @Override
    public void accept(Object value) {}
  }

  public record Point(int x) {}

  public static Item create() {
    return new Probed().new Item(null);
  }

  public static void call(Item item) {
    item.own();
  }

  public static void callInherited(Item item) {
    item.inherited();
  }

  public static void callDefault(Item item) {
    item.greet();
  }

  public static Object readAsNestmate(Item item) {
    return item.next;
  }

  public static boolean readFromOtherInstance(Item item) {
    return create().precedes(item);
  }

  public static Object writeFromConstructor(Item item) {
    return new Probed().new Item(item);
  }

  public static void writeFromOtherClass(Item item) {
    Stranger.write(item);
  }
}
