package io.leakchaser.tracker.pools;

import static io.leakchaser.tracker.pools.KernelFiles.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.pools.Mappings.Range;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is made of the kernel's files, on copies of them. */
class KernelFilesTest {
  private static final long MB = 1 << 20;

  @TempDir Path root;

  @BeforeEach
  void machineOfEightGigabytes() throws IOException {
    write("proc/meminfo", "MemTotal:        8388608 kB\nMemFree:  1 kB\n");
    write("proc/self/status", "Name:\tjava\nUid:\t1000\t1000\t1000\t1000\nVmSize:\t  6400 kB\n");
  }

  @Test
  void inVersion2TheTightestGroupAboveCounts() throws IOException {
    write("proc/self/cgroup", "0::/pods/one/app\n");
    write("proc/self/mountinfo", "3 2 0:3 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw\n");
    write("sys/fs/cgroup/pods/one/app/memory.max", "max\n");
    write("sys/fs/cgroup/pods/one/memory.max", 300 * MB + "\n");
    write("sys/fs/cgroup/pods/memory.max", 900 * MB + "\n");
    write("sys/fs/cgroup/pods/other/memory.max", MB + "\n");
    write("sys/fs/cgroup/pods/one/app/pids.max", "max\n");
    write("sys/fs/cgroup/pods/pids.max", "512\n");

    assertThat(limits().memory()).isEqualTo(300 * MB);
    assertThat(limits().threads()).isEqualTo(512);
  }

  @Test
  void aContainerWithItsOwnNamespaceHasItsLimitAtTheMount() throws IOException {
    write("proc/self/cgroup", "0::/\n");
    write("proc/self/mountinfo", "3 2 0:3 / /my\\040groups rw - cgroup2 cgroup rw\n");
    write("my groups/memory.max", 400 * MB + "\n");

    assertThat(limits().memory()).isEqualTo(400 * MB);
    assertThat(SystemLimits.read(files(), 500 * MB).memory()).isEqualTo(500 * MB);
  }

  @Test
  void version1GoesFirstAndKnowsOfGroupsThatAreNotMounted() throws IOException {
    write("proc/self/cgroup", "5:cpu:/x\n4:hugetlb,memory:/docker/ab:cd\n0::/\n");
    write(
        "proc/self/mountinfo",
        """
        3 2 0:3 / /unified rw - cgroup2 cgroup2 rw
        4 2 0:4 /docker/ab /other rw - cgroup cgroup rw,hugetlb,memory
        5 2 0:4 /docker/ab:cd /memory rw - cgroup cgroup rw,hugetlb,memory
        """);
    write("unified/memory.max", MB + "\n");
    write("other/memory.limit_in_bytes", MB + "\n");
    write("memory/memory.limit_in_bytes", 700 * MB + "\n");
    assertThat(limits().memory()).isEqualTo(700 * MB);

    write("memory/memory.stat", "cache 5\nhierarchical_memory_limit " + 600 * MB + "\n");
    assertThat(limits().memory()).isEqualTo(600 * MB);

    write("memory/memory.stat", "hierarchical_memory_limit 9223372036854771712\n");
    write("memory/memory.limit_in_bytes", "9223372036854771712\n");
    assertThat(limits().memory()).isEqualTo(8192 * MB);
  }

  @Test
  void softLimitsCountButRootMayHaveAnyNumberOfProcesses() throws IOException {
    write(
        "proc/self/limits",
        """
        Limit                     Soft Limit           Hard Limit           Units
        Max data size             unlimited            unlimited            bytes
        Max processes             100                  200                  processes
        Max open files            1024                 4096                 files
        Max address space         5000000              unlimited            bytes
        """);
    write("proc/sys/vm/max_map_count", "65530\n");
    assertThat(limits()).isEqualTo(new SystemLimits(8192 * MB, 100, 1024, 5_000_000, UNLIMITED));

    write("proc/self/status", "Uid:\t0\t0\t0\t0\n");
    assertThat(limits().threads()).isEqualTo(32_765);
  }

  @Test
  void anotherSystemTellsNothing() {
    KernelFiles none = new KernelFiles(root.resolve("none").toFile());

    assertThat(SystemLimits.read(none, null))
        .isEqualTo(new SystemLimits(UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED, UNLIMITED));
    assertThat(ProcessStatus.read(none)).isNull();
    assertThat(Mappings.read(none).usualStack()).isZero();
    assertThat(PageMap.resident(none, List.of(new Range(0, MB)))).isEqualTo(PageMap.UNKNOWN);
  }

  @Test
  void mappedFilesAreNotResidentMemoryOnOldKernelsEither() throws IOException {
    write("proc/self/status", "VmRSS:\t4096 kB\nRssAnon:\t1024 kB\nRssFile:\t3072 kB\n");
    assertThat(ProcessStatus.read(files()).anonymous()).isEqualTo(MB);

    write("proc/self/status", "VmRSS:\t4096 kB\n");
    write("proc/self/statm", "9000 1024 768 1 0 500 0\n");
    assertThat(ProcessStatus.read(files()).anonymous()).isEqualTo(MB);
  }

  @Test
  void aStackIsToldFromAnArenaAndFromALibrary() throws IOException {
    write(
        "proc/self/maps",
        """
        100000000000-100000200000 rw-s 00000000 00:01 7 /memfd:java_heap (deleted)
        7f0003ff0000-7f0004000000 ---p 00000000 00:00 0
        7f0004000000-7f0004800000 rw-p 00000000 00:00 0
        7f0010000000-7f0010004000 ---p 00000000 00:00 0
        7f0010004000-7f0010100000 rw-p 00000000 00:00 0
        7f0010100000-7f0010101000 ---p 00000000 00:00 0
        7f0010101000-7f0010201000 rw-p 00000000 00:00 0
        7f0020000000-7f0020004000 ---p 00001000 08:01 5 /lib/libc.so.6
        7f0020004000-7f0020100000 rw-p 00000000 00:00 0
        ffffffffff600000-ffffffffff601000 --xp 00000000 00:00 0 [vsyscall]
        """);

    assertThat(Mappings.read(files()))
        .isEqualTo(
            new Mappings(
                List.of(
                    new Range(0x7f0010004000L, 0x7f0010100000L),
                    new Range(0x7f0010101000L, 0x7f0010201000L)),
                true));
  }

  @Test
  void aLargeRangeOfLargePagesIsScaledFromItsParts() throws IOException {
    int pages = 1 << 20;
    ByteBuffer map = ByteBuffer.allocate(pages * Long.BYTES).order(ByteOrder.nativeOrder());
    for (int page = 0; page < pages / 4; page++) {
      map.putLong(Long.MIN_VALUE);
    }
    Files.write(root.resolve("proc/self/pagemap"), map.array());
    write("proc/self/statm", "101 1 1 1 0 1 0\n");

    assertThat(PageMap.resident(files(), List.of(new Range(0, (long) pages << 16))))
        .isEqualTo((long) pages << 14);
  }

  private SystemLimits limits() {
    return SystemLimits.read(files(), null);
  }

  private KernelFiles files() {
    return new KernelFiles(root.toFile());
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    Files.writeString(root.resolve(path), text);
  }
}
