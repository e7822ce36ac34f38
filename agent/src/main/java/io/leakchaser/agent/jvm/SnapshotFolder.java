package io.leakchaser.agent.jvm;

import com.google.gson.Gson;
import io.leakchaser.tracker.confirm.Snapshot;
import io.leakchaser.tracker.suspect.Suspect;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files that pass between the agent and its child. The dump among them holds secrets. */
record SnapshotFolder(Path path) implements AutoCloseable {
  private static final String PREFIX = "leakchaser-";

  /** A JVM must not test its own locks, as closing the file again would release them. */
  private static final String OWN_PREFIX = PREFIX + Long.toHexString(System.nanoTime()) + "-";

  private static final String LOCK = "lock";

  /** Only its owner can read a temporary folder. On Windows it has its parent's permissions. */
  static SnapshotFolder createIn(Path parent) throws IOException {
    return new SnapshotFolder(Files.createTempDirectory(parent, OWN_PREFIX));
  }

  /** Shows that the folder is in use. The system lets go of the lock however the JVM ends. */
  Closeable lock() throws IOException {
    RandomAccessFile file = new RandomAccessFile(path.resolve(LOCK).toFile(), "rw");
    try {
      file.getChannel().lock();
    } catch (IOException noLocksHere) {
      // Then no other JVM can get the lock either.
    }
    return file;
  }

  /** Deletes this user's folders that have a dump, and whose JVM is gone. */
  static void deleteAbandoned(Path parent) {
    String[] names = parent.toFile().list();
    for (String name : names == null ? new String[0] : names) {
      if (name.startsWith(PREFIX) && !name.startsWith(OWN_PREFIX)) {
        new SnapshotFolder(parent.resolve(name)).deleteIfAbandoned();
      }
    }
  }

  private void deleteIfAbandoned() {
    if (Files.isSymbolicLink(path) || !Files.isRegularFile(path.resolve("question.json"))) {
      return;
    }
    try (FileChannel file = FileChannel.open(path.resolve(LOCK), StandardOpenOption.WRITE)) {
      if (file.tryLock() != null) {
        close();
      }
    } catch (IOException | OverlappingFileLockException notOursOrInUse) {
      // It stays.
    }
  }

  Path dump() {
    return path.resolve("heap.hprof");
  }

  Path output() {
    return path.resolve("output.txt");
  }

  void writeQuestion(Snapshot.Question question, List<Suspect> suspects) throws IOException {
    Files.writeString(path.resolve("question.json"), new Gson().toJson(question));
    try (DataOutputStream out =
        new DataOutputStream(
            new BufferedOutputStream(Files.newOutputStream(path.resolve("suspects"))))) {
      out.writeInt(suspects.size());
      for (Suspect suspect : suspects) {
        suspect.writeTo(out);
      }
    }
  }

  Snapshot.Question readQuestion() throws IOException {
    return new Gson()
        .fromJson(Files.readString(path.resolve("question.json")), Snapshot.Question.class);
  }

  List<Suspect> readSuspects() throws IOException {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Files.newInputStream(path.resolve("suspects"))))) {
      List<Suspect> suspects = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        suspects.add(Suspect.readFrom(in));
      }
      return suspects;
    }
  }

  void writeAnswer(Snapshot.Answer answer) throws IOException {
    // getBytes, unlike writeString, accepts the unpaired surrogate that a thread's name may have.
    Files.write(
        path.resolve("answer.json"), new Gson().toJson(answer).getBytes(StandardCharsets.UTF_8));
  }

  Snapshot.Answer readAnswer() throws IOException {
    return new Gson()
        .fromJson(Files.readString(path.resolve("answer.json")), Snapshot.Answer.class);
  }

  @Override
  public void close() throws IOException {
    if (Files.exists(path)) {
      try (Stream<Path> files = Files.list(path)) {
        for (Path file : files.toList()) {
          Files.deleteIfExists(file);
        }
      }
      Files.deleteIfExists(path);
    }
  }
}
