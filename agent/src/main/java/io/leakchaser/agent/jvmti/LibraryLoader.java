package io.leakchaser.agent.jvmti;

import io.leakchaser.hook.LeakChaserLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;

/** Loads this platform's build of the native library from the jar, through a temporary file. */
public final class LibraryLoader {
  private LibraryLoader() {}

  public static LeakChaserLibrary load() throws LibraryUnavailableException {
    LeakChaserLibrary library = newInstance();
    LibraryUnavailableException failure =
        new LibraryUnavailableException("this jar has no native library for " + platform());
    for (String name : fileNames()) {
      try (InputStream in = library.isLoaded() ? null : resource(name)) {
        if (in != null) {
          load(library, name, in);
        }
      } catch (IOException | UnsatisfiedLinkError | IllegalArgumentException e) {
        failure =
            new LibraryUnavailableException(
                "the native library could not be loaded from java.io.tmpdir, which must be"
                    + " writable and not mounted noexec ("
                    + e
                    + ")");
      }
    }
    if (!library.isLoaded()) {
      throw failure;
    }
    return library;
  }

  private static InputStream resource(String name) {
    return LibraryLoader.class.getResourceAsStream(name);
  }

  private static LeakChaserLibrary newInstance() {
    try {
      Constructor<LeakChaserLibrary> constructor = LeakChaserLibrary.class.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String platform() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    String processor =
        switch (System.getProperty("os.arch")) {
          case "amd64", "x86_64" -> "x64";
          case "aarch64" -> "arm64";
          default -> System.getProperty("os.arch");
        };
    if (system.startsWith("windows")) {
      return "windows-" + processor;
    }
    return (system.startsWith("mac") ? "macos" : system) + "-" + processor;
  }

  /** A build for the other C library fails to load, and no property tells which one this is. */
  private static List<String> fileNames() {
    String platform = platform();
    if (platform.startsWith("windows")) {
      return List.of(platform + ".dll");
    }
    return platform.startsWith("macos")
        ? List.of(platform + ".dylib")
        : List.of(platform + ".so", platform + "-musl.so");
  }

  private static void load(LeakChaserLibrary library, String name, InputStream in)
      throws IOException {
    Path folder = newPrivateFolder();
    Path file = folder.resolve("leakchaser-" + name);
    try {
      Files.write(file, in.readAllBytes());
      library.load(file.toString());
    } finally {
      // Windows refuses to delete a library that is in use.
      file.toFile().delete();
      folder.toFile().delete();
    }
  }

  /** Files.createTempDirectory would start SecureRandom, which is slow and fixes its providers. */
  private static Path newPrivateFolder() throws IOException {
    Path folder =
        Path.of(System.getProperty("java.io.tmpdir"), "leakchaser-" + System.nanoTime())
            .toAbsolutePath();
    return FileSystems.getDefault().supportedFileAttributeViews().contains("posix")
        ? Files.createDirectory(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
        : Files.createDirectory(folder);
  }
}
