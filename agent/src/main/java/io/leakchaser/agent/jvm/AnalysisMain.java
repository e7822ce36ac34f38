package io.leakchaser.agent.jvm;

import io.leakchaser.tracker.confirm.Snapshot;
import io.leakchaser.tracker.hprof.HeapDump;
import io.leakchaser.tracker.suspect.Suspect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * The child JVM. It starts before the dump is written and waits for a byte on its input. When that
 * input ends the parent has died, and the child deletes the dump in its place.
 */
public final class AnalysisMain {
  private AnalysisMain() {}

  public static void main(String[] arguments) throws IOException {
    SnapshotFolder folder = new SnapshotFolder(Path.of(arguments[0]));
    CountDownLatch dumped = new CountDownLatch(1);
    Thread watcher = new Thread(() -> watchParent(folder, dumped));
    watcher.setDaemon(true);
    watcher.start();
    // A signal to the whole process group reaches both JVMs at once.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> folder.dump().toFile().delete()));
    try {
      Snapshot.Question question = folder.readQuestion();
      List<Suspect> suspects = folder.readSuspects();
      dumped.await();
      System.out.println("reading the snapshot");
      try (HeapDump dump = HeapDump.open(folder.dump(), folder.path())) {
        // The mapping outlasts the file's name, so not even a kill can leave the secrets behind
        // now.
        folder.dump().toFile().delete();
        folder.writeAnswer(Snapshot.read(dump, question, suspects, System.out::println));
      }
    } catch (Throwable e) {
      e.printStackTrace(System.out);
      // The parent reports the last line.
      System.out.println(e);
      System.exit(1);
    }
  }

  private static void watchParent(SnapshotFolder folder, CountDownLatch dumped) {
    try {
      while (System.in.read() >= 0) {
        dumped.countDown();
      }
      folder.close();
    } catch (IOException e) {
      System.out.println(e);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
