package io.leakchaser.it.guests;

import java.io.IOException;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.util.List;

/** Links, and so verifies, each class of the JDK whose name starts with the argument. */
public final class EveryJdkClass {
  public static void main(String[] args) throws IOException {
    int verified = 0;
    for (ResolvedModule resolved : ModuleLayer.boot().configuration().modules()) {
      Module module = ModuleLayer.boot().findModule(resolved.name()).orElseThrow();
      for (String name : classesOf(resolved)) {
        try {
          if (name.startsWith(args[0])) {
            // Reflection links a class without initialising it.
            verified += Class.forName(module, name).getDeclaredConstructors() == null ? 0 : 1;
          }
        } catch (LinkageError e) {
          System.out.println(name + ": " + e);
        }
      }
    }
    System.out.println(verified + " classes verified");
  }

  private static List<String> classesOf(ResolvedModule module) throws IOException {
    try (ModuleReader reader = module.reference().open()) {
      return reader
          .list()
          .filter(file -> file.endsWith(".class") && !file.contains("-"))
          .map(file -> file.substring(0, file.length() - ".class".length()).replace('/', '.'))
          .toList();
    }
  }
}
