package io.leakchaser.tracker.pools;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.tracker.pools.ProcessMemory.Part;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvisorTest {
  private static final long MB = 1 << 20;

  private final Advisor advisor = new Advisor();

  @Test
  void aHeapThatWouldNotFitIsToldBeforeItIsTouched() {
    assertThat(advise(memory(1024, 50, 300, 0), 900, 0))
        .containsExactly(
            new Advice(
                "heap-too-large",
                "The heap may grow to 900 MB and the rest of the process takes 300 MB, but its limit"
                    + " is 1024 MB. Garbage alone can get it killed. Set -Xmx560m, or raise the"
                    + " limit to 1412 MB."));
    assertThat(advise(memory(1024, 560, 300, 0), 560, 0)).isEmpty();
  }

  @Test
  void whereNoHeapWouldFitOnlyTheLimitCanChange() {
    assertThat(advise(memory(400, 20, 340, 0), 300, 0).get(0).message())
        .endsWith("killed. Raise the limit to 753 MB.");
  }

  @ParameterizedTest
  @CsvSource({"256, 126, 120", "512, 128, 300", "512, 128, 480", "32768, 8192, 30000"})
  void theDefaultHeapIsNotBlamed(long limit, long heapMaximum, long rest) {
    assertThat(advise(memory(limit, 10, rest, 0), heapMaximum, 0)).isEmpty();
  }

  @Test
  void freedMemoryMustStayForAMinute() {
    ProcessMemory retaining = memory(1024, 200, 200, 300);
    assertThat(advise(retaining, 256, 0)).isEmpty();
    assertThat(advise(memory(1024, 200, 200, 20), 256, 30)).isEmpty();
    assertThat(advise(retaining, 256, 40)).isEmpty();
    assertThat(advise(retaining, 256, 99)).isEmpty();

    assertThat(advise(retaining, 256, 100))
        .containsExactly(
            new Advice(
                "allocator-retains",
                "Of the process's 700 MB, 300 MB have been freed, but glibc has not given them back."
                    + " Set MALLOC_ARENA_MAX=2 in the environment, or add"
                    + " -XX:TrimNativeHeapInterval=30000 if the JVM has it."));
  }

  @Test
  void whatAServerKeepsAfterWarmingUpIsNoWarning() {
    ProcessMemory warm = memory(16_384, 200, 200, 150);
    advise(warm, 4096, 0);

    assertThat(advise(warm, 4096, 600)).isEmpty();
  }

  @Test
  void claimsGetNoMoreThanIsResident() {
    MemoryClaims claims = new MemoryClaims(100);
    claims.claim("heap", 70);
    claims.claim("threads", PageMap.UNKNOWN);
    claims.claim("malloc", 500);
    claims.claim(MemoryClaims.KEPT_FREE, 40);

    assertThat(claims.parts()).containsExactly(new Part("heap", 70), new Part("malloc", 30));
    assertThat(new MemoryClaims(5).parts()).containsExactly(new Part("unexplained", 5));
  }

  private List<Advice> advise(ProcessMemory memory, long heapMaximum, int second) {
    return advisor.advise(memory, heapMaximum * MB, "glibc", Duration.ofSeconds(second));
  }

  private static ProcessMemory memory(long limit, long heap, long malloc, long keptFree) {
    return new ProcessMemory(
        (heap + malloc + keptFree) * MB,
        limit * MB,
        List.of(
            new Part(PoolNames.HEAP, heap * MB),
            new Part(PoolNames.MALLOC, malloc * MB),
            new Part(MemoryClaims.KEPT_FREE, keptFree * MB)),
        List.of());
  }
}
