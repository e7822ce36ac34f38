package io.leakchaser.it.guests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;

/** A client for the server in the same JVM. */
public final class Http {
  static final String LOOPBACK = "127.0.0.1";

  private Http() {}

  static String get(int port, String path) throws IOException {
    URI address = URI.create("http://" + LOOPBACK + ":" + port + path);
    try (InputStream in = address.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
