package io.leakchaser.tracker.explain;

import io.leakchaser.tracker.paths.FrameStrings;
import java.io.IOException;
import java.security.CodeSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the application's own code from its libraries, by where the classes were loaded from. */
public final class OwnCode {
  /** Build tools, Spring Boot and web archives keep the application's classes in a folder. */
  private static final Pattern FOLDER = Pattern.compile("(?!.*\\.jar!?/$).*/");

  private final Iterable<Class<?>> loaded;

  public OwnCode(Iterable<Class<?>> loaded) {
    this.loaded = loaded;
  }

  /** The vendors of those names that are the application's; null if none can be told to be. */
  public @Nullable List<String> among(List<String> stack, @Nullable String holder) {
    Set<String> classes =
        Stream.concat(stack.stream(), Stream.ofNullable(holder))
            .filter(name -> !FrameStrings.isJdk(name))
            .map(name -> name.replaceFirst("\\.[^.(]*(\\(.*)?$", ""))
            .collect(Collectors.toSet());
    Set<String> vendors = new TreeSet<>();
    for (Class<?> type : loaded) {
      if (classes.contains(type.getName()) && isOwn(type.getProtectionDomain().getCodeSource())) {
        vendors.add(FrameStrings.vendor(type.getName()));
      }
    }
    if (vendors.isEmpty()) {
      mainClass()
          .map(FrameStrings::vendor)
          .filter(vendor -> classes.stream().map(FrameStrings::vendor).anyMatch(vendor::equals))
          .ifPresent(vendors::add);
    }
    return vendors.isEmpty() ? null : List.copyOf(vendors);
  }

  private static boolean isOwn(@Nullable CodeSource source) {
    String location = source == null ? "" : String.valueOf(source.getLocation());
    return FOLDER.matcher(location).matches() || location.endsWith(".java");
  }

  private static Optional<String> mainClass() {
    String first = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    if (!first.endsWith(".jar")) {
      return Optional.of(first.substring(first.indexOf('/') + 1)).filter(name -> !name.isEmpty());
    }
    try (JarFile jar = new JarFile(first, false)) {
      return Optional.ofNullable(jar.getManifest())
          .map(Manifest::getMainAttributes)
          .map(
              main ->
                  Objects.requireNonNullElse(
                      main.getValue("Start-Class"), String.valueOf(main.getValue("Main-Class"))));
    } catch (IOException movedOrRelative) {
      return Optional.empty();
    }
  }
}
