package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;

/** Breaks an assertion, and waits for a signal while nobody reads its standard error. */
public final class Asserting {
  static final Item kept = new Item();

  public static void main(String[] args) throws IOException, InterruptedException {
    LeakChaser.assertDies(kept);
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> System.out.println(System.currentTimeMillis())));
    System.setErr(new PrintStream(new PipedOutputStream(new PipedInputStream(1))));
    System.out.println("ready");
    Thread.sleep(Long.MAX_VALUE);
  }
}
