package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A forked server, and its customers. */
record Shop(Fork fork, int port) implements AutoCloseable {
  static final String HOLDER = "com.acme.shop.Audit.recent";

  /** Gives the program every library of this module but the agent. It is too short-lived for C2. */
  static Jvm jvm(Class<?> program, String... arguments) {
    return Jvm.running(program, arguments)
        .classPath(TestClassPath.withoutAgent())
        .flags("-XX:TieredStopAtLevel=1");
  }

  static Shop open(Jvm jvm) {
    Fork fork = jvm.timeLimit(Duration.ofMinutes(5)).start();
    try {
      fork.awaitOutput(" is open");
      Matcher port = Pattern.compile("port (\\d+) is open").matcher(fork.stdout());
      assertThat(port.find()).isTrue();
      return new Shop(fork, Integer.parseInt(port.group(1)));
    } catch (AssertionError e) {
      fork.close();
      throw e;
    }
  }

  String pid() {
    return Long.toString(fork.pid());
  }

  /** Asks for this many different orders, over several connections. */
  void load(int requests) {
    IntStream.range(0, requests).parallel().forEach(i -> visit("/orders/" + i));
  }

  void visit(String path) {
    try {
      get(port, path);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String get(int port, String path) throws IOException {
    HttpURLConnection connection =
        (HttpURLConnection)
            URI.create("http://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setReadTimeout(120_000);
    try (InputStream body = connection.getInputStream()) {
      return new String(body.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  @Override
  public void close() {
    fork.close();
  }
}
