package io.leakchaser.it;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;

/** Finds other people's jars, and makes ones for them to load. */
final class Jars {
  private Jars() {}

  /** One of the jars that the build copies for the forks. */
  static Path copied(String name) {
    return Project.ROOT.resolve("src/compatibility/target/jars/" + name + ".jar");
  }

  /** The jars on the tests' class path whose names start with one of these prefixes. */
  static List<Path> named(String... prefixes) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .filter(jar -> Stream.of(prefixes).anyMatch(jar.getFileName().toString()::startsWith))
        .toList();
  }

  static String entryOf(Class<?> type) {
    return type.getName().replace('.', '/') + ".class";
  }

  static byte[] bytesOf(Class<?> type) throws IOException {
    return Files.readAllBytes(Project.locationOf(type).resolve(entryOf(type)));
  }

  /** Entries are not compressed, as Spring Boot demands of nested jars. */
  static Path write(Path jar, Map<String, String> attributes, Map<String, byte[]> entries)
      throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    attributes.forEach(manifest.getMainAttributes()::putValue);
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest)) {
      for (Map.Entry<String, byte[]> file : entries.entrySet()) {
        CRC32 checksum = new CRC32();
        checksum.update(file.getValue());
        ZipEntry entry = new ZipEntry(file.getKey());
        entry.setMethod(ZipEntry.STORED);
        entry.setSize(file.getValue().length);
        entry.setCrc(checksum.getValue());
        out.putNextEntry(entry);
        out.write(file.getValue());
      }
    }
    return jar;
  }
}
