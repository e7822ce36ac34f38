package io.leakchaser.junit;

import java.net.URL;
import java.util.Optional;

/** Tells the classes of libraries, which come from other jars than the test, from the project's. */
final class Libraries {
  static final String JDK = "the JDK";

  private final Class<?> test;

  Libraries(Class<?> test) {
    this.test = test;
  }

  /** The file name of the class's jar, or empty for a class of the project. */
  Optional<String> of(String className) {
    if (className.startsWith("$Proxy")) {
      // The name in reports of every class that java.lang.reflect.Proxy generates.
      return Optional.of(JDK);
    }
    // Arrays, lambdas and proxies go by the class that they are made from.
    String origin = origin(className.replaceFirst("(\\[]|\\$\\$|\\$\\w*Proxy).*", ""));
    return origin.isEmpty() || origin.equals(origin(test.getName()))
        ? Optional.empty()
        : Optional.of(origin);
  }

  /** Empty for a folder, and for a class with no file. */
  private String origin(String className) {
    if (className.matches("boolean|byte|char|short|int|long|float|double|(java|jdk)\\..*")) {
      return JDK;
    }
    URL file = test.getClassLoader().getResource(className.replace('.', '/') + ".class");
    if (file == null) {
      return "";
    }
    return switch (file.getProtocol()) {
      case "jrt" -> JDK;
      case "jar" -> file.getPath().replaceFirst(".*/([^/]*)!/.*", "$1");
      default -> "";
    };
  }
}
