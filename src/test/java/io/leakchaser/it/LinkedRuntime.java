package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** A runtime made by jlink, in which a script can stand in for the launcher of the child JVM. */
record LinkedRuntime(Path home) {
  static LinkedRuntime of(String modules, Path folder) throws IOException {
    Path home = folder.resolve("runtime");
    Run jlink =
        Launch.java()
            .with("-XX:TieredStopAtLevel=1", "-m", "jdk.jlink/jdk.tools.jlink.internal.Main")
            .with("--add-modules", modules, "--output", home)
            .run();
    assertThat(jlink.exitCode()).as("%s", jlink).isZero();
    Files.move(home.resolve("bin/java"), home.resolve("bin/jvm"));
    return new LinkedRuntime(home);
  }

  Launch launch() {
    return Launch.of(home.resolve("bin/jvm"));
  }

  /**
   * The script runs in the application's folder. $jvm is the real launcher, and {@code read} waits
   * until the dump has been written.
   */
  void launchChildrenWith(String script) throws IOException {
    removeLauncher();
    Path java = home.resolve("bin/java");
    Files.writeString(java, "#!/usr/bin/env bash\njvm=\"$(dirname \"$0\")/jvm\"\n" + script + "\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
  }

  void removeLauncher() throws IOException {
    Files.deleteIfExists(home.resolve("bin/java"));
  }
}
