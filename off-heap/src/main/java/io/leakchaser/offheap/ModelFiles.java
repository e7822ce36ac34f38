package io.leakchaser.offheap;

import io.leakchaser.offheap.rewriting.ModelException;
import io.leakchaser.offheap.rewriting.Models;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads the models and peers that the options name, and those that come with the agent. */
final class ModelFiles {
  private static final List<String> SHIPPED = List.of("InflaterModel", "DeflaterModel");

  private ModelFiles() {}

  /**
   * Also tries them against the real classes on the class path.
   *
   * @throws OffHeapOptionException if one cannot be read or does not fit
   */
  static Models read(OffHeapOptions options) throws IOException {
    Models models = new Models();
    for (String name : options.leaks() ? SHIPPED : List.<String>of()) {
      try (InputStream in = ModelFiles.class.getResourceAsStream(name + ".class")) {
        models.addModel(in.readAllBytes(), true);
      }
    }
    try {
      options.models().forEach(path -> add(path, "models", models));
      options.peers().forEach(path -> add(path, "peers", models));
      models.validate(ClassLoader.getSystemClassLoader());
    } catch (ModelException e) {
      throw new OffHeapOptionException(String.valueOf(e.getMessage()));
    }
    return models;
  }

  private static void add(Path path, String option, Models models) {
    String where = "'" + path + "' of option " + option;
    if (!Files.exists(path)) {
      throw new OffHeapOptionException("the folder or jar " + where + " does not exist");
    }
    boolean found = false;
    try {
      for (byte[] classFile : Files.isDirectory(path) ? inFolder(path) : inJar(path)) {
        if (option.equals("models")) {
          models.addModel(classFile, false);
          found = true;
        } else {
          found |= models.addPeer(classFile);
        }
      }
    } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new OffHeapOptionException("cannot read the classes in " + where + ": " + e);
    }
    if (!found) {
      throw new OffHeapOptionException(
          where + " has no compiled class" + (option.equals("peers") ? " annotated @Peer" : ""));
    }
  }

  private static List<byte[]> inFolder(Path folder) throws IOException {
    List<byte[]> classes = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(file -> isClass(file.toString())).sorted().toList()) {
        classes.add(Files.readAllBytes(file));
      }
    }
    return classes;
  }

  private static List<byte[]> inJar(Path jar) throws IOException {
    List<byte[]> classes = new ArrayList<>();
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (isClass(entry.getName())) {
          try (InputStream in = zip.getInputStream(entry)) {
            classes.add(in.readAllBytes());
          }
        }
      }
    }
    return classes;
  }

  private static boolean isClass(String name) {
    return name.endsWith(".class") && !name.endsWith("-info.class");
  }
}
