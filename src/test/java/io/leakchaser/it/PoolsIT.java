package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.github.luben.zstd.Zstd;
import io.leakchaser.it.programs.MappedFiles;
import io.leakchaser.it.programs.PatchingStorm;
import io.leakchaser.it.programs.PoolLevels;
import io.leakchaser.it.programs.PoolTakers;
import io.leakchaser.it.programs.PooledBuffers;
import io.leakchaser.it.programs.PoolsAgent;
import io.netty.buffer.ByteBuf;
import io.netty.util.ReferenceCounted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractLongAssert;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The measuring of the pools and of their takers, with no verdicts on top. */
@EnabledOnOs(OS.LINUX)
class PoolsIT {
  private static final long MB = 1 << 20;

  @TempDir static Path folder;
  private static Path agent;
  private static Path taker;
  private static Path copy;

  private final Map<String, String> printed = new HashMap<>();

  @BeforeAll
  static void build() throws Exception {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", PoolsAgent.class.getName());
    manifest.getMainAttributes().putValue("Can-Retransform-Classes", "true");
    agent = folder.resolve("agent.jar");
    new JarOutputStream(Files.newOutputStream(agent), manifest).close();
    taker = NativeCode.compile("taker", folder);
    copy = folder.resolve("libcopy.so");
    // Unlike the original, this one can be unloaded, and its imports are read-only.
    Path headers = Project.JDK.resolve("include");
    Process gcc =
        new ProcessBuilder(
                "gcc",
                "-shared",
                "-fPIC",
                "-Wl,-z,now,-z,relro",
                "-I" + headers,
                "-I" + headers.resolve("linux"),
                "-o" + copy,
                Project.ROOT.resolve("src/test/c/taker.c").toString())
            .start();
    assertThat(gcc.waitFor()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseZGC", "-DwithoutLibrary=true"})
  void eachLevelRisesByWhatWasTakenFromIt(String flag) {
    run(
        java().with(flag, "-XX:MaxDirectMemorySize=90m", "-XX:MaxMetaspaceSize=80m"),
        PoolLevels.class,
        "all");

    assertMegabytes("direct").isEqualTo(30);
    assertMegabytes("malloc").isBetween(90L, 130L);
    assertNumber("metaspace").isGreaterThan(MB / 2);
    assertNumber("threads").isBetween(100L, 110L);
    assertNumber("descriptors").isBetween(100L, 105L);
    // The mapped file would add 80.
    assertMegabytes("process").isBetween(185L, 260L);
    assertMegabytes("direct.limit").isEqualTo(90);
    assertMegabytes("metaspace.limit").isEqualTo(80);
    assertThat(printed).containsEntry("started", "[]");
  }

  @Test
  void mappedFilesAreNoDirectMemory() {
    Run run = Jvm.running(MappedFiles.class).run();

    assertThat(run.completeReport().findings())
        .extracting(JsonReport.Finding::holder)
        .containsExactly(MappedFiles.HOLDER);
    assertThat(run.stderr()).doesNotContain("direct memory");
  }

  @Test
  void onlyTheTouchedPartOfAHeapThatIsTooLargeIsResident() {
    run(java().with("-Xms512m", "-DprocessLimit=" + 600 * MB), PoolLevels.class, "all");

    assertMegabytes("part.heap").isBetween(60L, 150L);
    assertMegabytes("part.direct").isEqualTo(30);
    assertMegabytes("part.malloc").isBetween(95L, 160L);
    assertNumber("part.threads").isGreaterThan(MB);
    assertMegabytes("process.limit").isEqualTo(600);
    assertThat(printed.get("heap-too-large")).containsPattern("Set -Xmx[23]\\d\\dm");
  }

  @Test
  void withoutManagementOnlyMetaspaceIsMissing() {
    run(java().with("--limit-modules", "java.instrument,jdk.unsupported"), PoolLevels.class, "all");

    assertThat(printed).containsKeys("direct", "malloc", "process").doesNotContainKey("metaspace");
  }

  @Test
  void whatTheAllocatorKeepsIsNotInUse() {
    run(java(), PoolLevels.class, "fragment");

    assertMegabytes("part.allocator-free").isGreaterThan(70);
    assertMegabytes("part.malloc").isLessThan(60);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nettysBuffersCountOnceWhetherOrNotTheJdkCountsThem(boolean bypassesJdk) {
    run(
        java()
            .with("--add-opens=java.base/java.nio=ALL-UNNAMED")
            .with("-Dio.netty.tryReflectionSetAccessible=" + bypassesJdk)
            .with("-Dio.netty.maxDirectMemory=" + 50 * MB),
        PoolLevels.class,
        "netty");

    assertThat(printed).containsEntry("untouched", "true");
    assertMegabytes("direct").isEqualTo(25);
    assertMegabytes("room").isBetween(29L, 30L);
  }

  @Test
  void eachLeakFromMallocIsOneTaker() {
    assertLibrariesAreNamed(java());
  }

  @Test
  void soItIsUnderJemalloc() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("/usr/lib"))) {
      Path jemalloc =
          folders
              .map(libraries -> libraries.resolve("libjemalloc.so.2"))
              .filter(Files::exists)
              .findAny()
              .orElseGet(() -> abort("jemalloc is not installed"));
      assertLibrariesAreNamed(java().through("env", "LD_PRELOAD=" + jemalloc));
    }
  }

  private void assertLibrariesAreNamed(Launch java) {
    run(java, PoolTakers.class, "libraries");

    assertThat(printed).containsEntry("takers", "leakBlock leakDeflater leakStream");
    assertThat(printed.get("leakStream.library")).matches("libzstd-jni-[-.\\d]{5,7}\\.so");
    assertThat(printed.get("leakDeflater.stack"))
        .startsWith("[java.util.zip.Deflater.init(")
        .containsPattern("PoolTakers.leakDeflater\\(PoolTakers.java:\\d+\\)");
    // Samples are drawn at random, but are off by this much far less than once in a million runs.
    assertNumber("leakBlock.count").isBetween(50_000L, 600_000L);
    assertNumber("leakBlock.error").isBetween(1000L, 150_000L);
  }

  @Test
  void sitesThatGaveEverythingBackMakeRoomForALaterLeak() {
    run(java(), PoolTakers.class, "crowded");

    assertThat(printed).containsEntry("takers", "leakBlock");
  }

  @Test
  void hooksCopeWithAnAwkwardLibraryAndStandAsideForARival() {
    run(java(), PoolTakers.class, "awkward");

    // The blocks with no stack are from a native thread, and from under the loader's lock.
    assertThat(printed)
        .containsEntry("takers", "libtaker.so take")
        .containsEntry("libtaker.so.bytes", "27000")
        .containsEntry("take.bytes", "50000")
        .containsEntry("take.handles", "[" + printed.get("address") + "]")
        .containsEntry("patched", "true")
        .containsEntry("patchedAfterwards", "false")
        .containsEntry("afresh", "0")
        .containsEntry("laterRival", "libcopy.so has hooked free")
        .containsEntry("earlierRival", "libcopy.so has hooked free");
  }

  @Test
  void descriptorsThatStayOpenAreCounted() {
    run(java().with("-Djdk.lang.Process.launchMechanism=VFORK"), PoolTakers.class, "descriptors");

    assertThat(printed)
        .containsEntry("takers", "leakPipe leakSocket")
        .containsEntry("leakSocket.count", "10")
        .containsEntry("leakPipe.count", "20")
        .containsEntry("leakPipe.error", "0");
  }

  @Test
  void buffersThatAreNeverReleasedAreFoundInEachOfNettysPools() {
    run(java(), PooledBuffers.class, "");

    assertThat(printed)
        .containsEntry("takers", "leakAdaptive leakPooled leakShaded")
        .containsEntry("leakPooled.bytes", "50000")
        .containsEntry("leakAdaptive.bytes", "30000")
        .containsEntry("leakShaded.bytes", "7000")
        .containsEntry("probed", "2")
        .containsEntry("probedAfterwards", "0");
  }

  @Test
  void patchingWithoutRestHarmsNoThread() {
    long seed = Long.getLong("seed", 1);
    run(java().with("-XX:TieredStopAtLevel=4"), PatchingStorm.class, seed, Launch.SLOW ? 600 : 3);

    assertThat(printed).containsEntry("patchedAfterwards", "false");
  }

  private static Launch java() {
    return Launch.java()
        .through("env", "TAKER_LIBRARY=" + taker, "TAKER_COPY=" + copy)
        .with("-XX:TieredStopAtLevel=1", "-javaagent:" + agent);
  }

  private void run(Launch java, Class<?> program, Object... arguments) {
    List<Path> jars =
        List.of(
            Project.AGENT_JAR,
            Project.locationOf(Zstd.class),
            Project.locationOf(ByteBuf.class),
            Project.locationOf(ReferenceCounted.class));
    Run run = java.program(program, jars).with(arguments).run();
    assertThat(run.exitCode()).as("exit code of %s", run).isZero();
    // The JVM's own warnings would be here too.
    assertThat(run.stdout().lines()).allMatch(line -> line.matches("[-.\\w]+=.*"));
    run.stdout().lines().map(line -> line.split("=", 2)).forEach(p -> printed.put(p[0], p[1]));
  }

  private AbstractLongAssert<?> assertNumber(String name) {
    return assertThat(number(name)).as("%s in %s", name, printed);
  }

  private AbstractLongAssert<?> assertMegabytes(String name) {
    return assertThat(number(name) / MB).as("%s in %s", name, printed);
  }

  private long number(String name) {
    assertThat(printed).containsKey(name);
    return Long.parseLong(printed.get(name));
  }
}
