package io.leakchaser.it.programs;

import java.io.IOException;
import java.io.InputStream;

/** Defines a class of a Java version that does not exist yet. */
public final class FutureClass extends ClassLoader {
  public static void main(String[] args) throws IOException {
    try (InputStream in = Item.class.getResourceAsStream("Item.class")) {
      byte[] bytes = in.readAllBytes();
      bytes[7] = 120;
      new FutureClass().defineClass(Item.class.getName(), bytes, 0, bytes.length);
    } catch (LinkageError e) {
      System.out.print(e.getClass().getSimpleName());
    }
  }
}
