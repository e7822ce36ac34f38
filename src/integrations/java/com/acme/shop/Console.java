package com.acme.shop;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Lets a test ask a server about itself, and ends the server with its input. */
final class Console {
  private Console() {}

  static void serve(int port) throws IOException {
    System.out.println("port " + port + " is open");
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    WeakReference<ClassLoader> loader = new WeakReference<>(null);
    for (String line; (line = input.readLine()) != null; ) {
      if (line.equals("remember")) {
        loader = new WeakReference<>(agentThreads().get(0).getContextClassLoader());
        System.out.println("remembered");
      } else {
        for (int i = 0; i < 10 && !loader.refersTo(null); i++) {
          System.gc();
        }
        System.out.println(
            "threads=" + agentThreads() + " collected=" + loader.refersTo(null) + " inspected");
      }
    }
    System.exit(0);
  }

  private static List<Thread> agentThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("LeakChaser"))
        .toList();
  }
}
