package io.leakchaser.it.programs;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.function.Consumer;

/** Defines classes at run time. */
final class Plugins {
  private Plugins() {}

  /** A class to define again and again. It must use nothing but the JDK. */
  public static final class Plugin implements Consumer<Object> {
    static Object state;

    @Override
    public void accept(Object value) {
      state = value;
    }
  }

  /** An instance of {@link Plugin} from a class loader of its own. */
  @SuppressWarnings("unchecked")
  static Consumer<Object> load() throws IOException, ReflectiveOperationException {
    URL classes = Plugins.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes}, null)) {
      return (Consumer<Object>)
          loader.loadClass(Plugin.class.getName()).getConstructor().newInstance();
    }
  }

  /** Defines empty classes with new names. */
  static final class Generator extends ClassLoader {
    Generator() {
      super(null);
    }

    Class<?> generate(int number) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      out.writeInt(0xCAFEBABE);
      out.writeInt(61); // Java 17
      out.writeShort(5); // Four constants: a name and a class, twice
      writeClassConstant(out, "Generated" + number, 1);
      writeClassConstant(out, "java/lang/Object", 3);
      out.writeShort(0x21); // public super
      out.writeShort(2); // this class
      out.writeShort(4); // its superclass
      out.writeLong(0); // No interfaces, fields, methods or attributes
      return defineClass(null, bytes.toByteArray(), 0, bytes.size());
    }

    private static void writeClassConstant(DataOutputStream out, String name, int index)
        throws IOException {
      out.writeByte(1);
      out.writeUTF(name);
      out.writeByte(7);
      out.writeShort(index);
    }
  }
}
