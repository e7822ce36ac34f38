package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles sources that a test has written, for the oldest JDK that a fork may run on. */
final class Javac {
  private Javac() {}

  static void run(List<String> arguments) {
    String[] all =
        Stream.concat(Stream.of("--release", "17"), arguments.stream()).toArray(String[]::new);
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, all)).isZero();
  }
}
