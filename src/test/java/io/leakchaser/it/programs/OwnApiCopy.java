package io.leakchaser.it.programs;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Runs {@link ApiClient} in a loader with its own copy of the API. */
public final class OwnApiCopy {
  public static void main(String[] args) throws Exception {
    URL[] copies = {
      OwnApiCopy.class.getProtectionDomain().getCodeSource().getLocation(),
      Path.of(args[0]).toUri().toURL()
    };
    try (URLClassLoader loader = new URLClassLoader(copies, ClassLoader.getPlatformClassLoader())) {
      loader
          .loadClass(ApiClient.class.getName())
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    }
  }
}
