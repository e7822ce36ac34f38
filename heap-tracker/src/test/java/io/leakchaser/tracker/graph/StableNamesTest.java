package io.leakchaser.tracker.graph;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StableNamesTest {
  @Test
  void generatedNamesLoseWhatChangesBetweenRuns() {
    assertThat(StableNames.stable("a.B$$Lambda$14/0x0000000800c01234")).isEqualTo("a.B$$Lambda");
    assertThat(StableNames.stable("a.B$$Lambda/0x00007f00")).isEqualTo("a.B$$Lambda");
    assertThat(StableNames.stable("jdk.proxy2.$Proxy17")).isEqualTo("$Proxy");
    assertThat(StableNames.stable("a.B$$EnhancerByCGLIB$$9f3c"))
        .isEqualTo("a.B$$EnhancerByCGLIB$$");
    assertThat(StableNames.stable("a.B$C[]")).isEqualTo("a.B$C[]");
  }

  @Test
  void aFrameLosesItsLineAndItsLambdasNumber() {
    assertThat(StableNames.method("a.B.lambda$run$3(B.java:41)")).isEqualTo("a.B.run");
    assertThat(StableNames.method("a.B.<init>(Unknown Source)")).isEqualTo("a.B.<init>");
  }
}
