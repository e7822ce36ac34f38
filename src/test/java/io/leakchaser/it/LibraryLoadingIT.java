package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.it.programs.Hello;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class LibraryLoadingIT {
  @Test
  void aFailureLeadsWithTheLinkersErrorForThisCLibrary(@TempDir Path folder) throws IOException {
    Path jar = Files.copy(Project.AGENT_JAR, folder.resolve("agent.jar"));
    try (FileSystem zip = FileSystems.newFileSystem(jar);
        Stream<Path> entries = Files.list(zip.getPath("io/leakchaser/agent/jvmti"))) {
      for (Path build : entries.filter(path -> path.toString().matches(".*64\\.so")).toList()) {
        String bytes = Files.readString(build, StandardCharsets.ISO_8859_1);
        Files.writeString(
            build, bytes.replace("libc.so.6", "libc.so.9"), StandardCharsets.ISO_8859_1);
        Files.writeString(zip.getPath(build.toString().replace(".so", "-musl.so")), "not this one");
      }
    }

    Run run = Jvm.running(Hello.class).agent(jar).run();

    assertThat(run.stderr()).contains("the linker refused the native library: libc.so.9: ");
  }
}
