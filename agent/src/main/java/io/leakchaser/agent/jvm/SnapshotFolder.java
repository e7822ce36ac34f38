package io.leakchaser.agent.jvm;

import com.google.gson.Gson;
import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.analysis.Question;
import io.leakchaser.tracker.analysis.Suspect;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The files that pass between the agent and its child. The dump among them holds secrets. */
record SnapshotFolder(Path path) implements AutoCloseable {
  /** Only its owner can read a temporary folder. On Windows it has its parent's permissions. */
  static SnapshotFolder createIn(Path parent) throws IOException {
    return new SnapshotFolder(Files.createTempDirectory(parent, "leakchaser-"));
  }

  Path dump() {
    return path.resolve("heap.hprof");
  }

  Path output() {
    return path.resolve("output.txt");
  }

  void writeQuestion(Question question, List<Suspect> suspects) throws IOException {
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

  Question readQuestion() throws IOException {
    return new Gson().fromJson(Files.readString(path.resolve("question.json")), Question.class);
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

  void writeAnswer(List<Group> answer) throws IOException {
    // getBytes, unlike writeString, accepts the unpaired surrogate that a thread's name may have.
    Files.write(
        path.resolve("answer.json"), new Gson().toJson(answer).getBytes(StandardCharsets.UTF_8));
  }

  List<Group> readAnswer() throws IOException {
    return List.of(
        new Gson().fromJson(Files.readString(path.resolve("answer.json")), Group[].class));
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
