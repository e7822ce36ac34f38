package io.leakchaser.agent.jvmti;

import io.leakchaser.hook.LeakChaserLibrary;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;

/** Loads this platform's build of the native library from the jar, through a temporary file. */
public final class LibraryLoader {
  private LibraryLoader() {}

  public static LeakChaserLibrary load() throws LibraryUnavailableException {
    LeakChaserLibrary library = newInstance();
    if (library.isLoaded()) {
      return library;
    }
    String name = fileName();
    try (InputStream in = LibraryLoader.class.getResourceAsStream(name)) {
      if (in == null) {
        throw new LibraryUnavailableException("this jar has no native library for " + platform());
      }
      load(library, name, in);
      return library;
    } catch (UnsatisfiedLinkError e) {
      throw new LibraryUnavailableException(
          "the linker refused the native library: " + withoutPaths(e, name));
    } catch (IOException | IllegalArgumentException e) {
      throw new LibraryUnavailableException(
          "the native library could not be copied to java.io.tmpdir, which must be writable ("
              + e
              + ")");
    }
  }

  /** The JDK and the linker each start with the path of a file that is gone by now. */
  private static String withoutPaths(UnsatisfiedLinkError error, String name) {
    String message = String.valueOf(error.getMessage());
    int path = message.lastIndexOf(name + ": ");
    String reason = path < 0 ? message : message.substring(path + name.length() + 2);
    boolean isForbidden = reason.contains("failed to map") || reason.contains("not permitted");
    return isForbidden ? reason + " (java.io.tmpdir must not be mounted noexec)" : reason;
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
    if (system.startsWith("mac")) {
      return "macos-" + processor;
    }
    return system + "-" + processor + (usesMusl() ? "-musl" : "");
  }

  /**
   * No property tells, and a machine may have both C libraries. The launcher names its own loader,
   * near its start.
   */
  private static boolean usesMusl() {
    try (InputStream launcher = new FileInputStream("/proc/self/exe")) {
      byte[] start = new byte[4096];
      int length = launcher.readNBytes(start, 0, start.length);
      return new String(start, 0, length, StandardCharsets.ISO_8859_1).contains("/ld-musl-");
    } catch (IOException e) {
      return false;
    }
  }

  private static String fileName() {
    String platform = platform();
    if (platform.startsWith("windows")) {
      return platform + ".dll";
    }
    return platform + (platform.startsWith("macos") ? ".dylib" : ".so");
  }

  private static void load(LeakChaserLibrary library, String name, InputStream in)
      throws IOException {
    Path folder = newPrivateFolder();
    Path file = folder.resolve("leakchaser-" + name);
    try {
      // Files.write would load the JDK's channels, which is slow at the start.
      try (OutputStream out = new FileOutputStream(file.toFile())) {
        in.transferTo(out);
      }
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
