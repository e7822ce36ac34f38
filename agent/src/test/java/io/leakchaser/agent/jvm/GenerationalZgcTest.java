package io.leakchaser.agent.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GenerationalZgcTest {
  @ParameterizedTest
  @CsvSource({
    "25, -Xmx1g, false",
    "25, -XX:+UseZGC, true",
    "25, +UseZGC, true",
    "25, -Dnote=+UseZGC, false",
    "25, -XX:+UseZGC -XX:-UseZGC, false",
    "25, -XX:+UseZGC -XX:-ZGenerational, true",
    "23, -XX:+UseZGC, true",
    "23, -XX:+UseZGC -XX:-ZGenerational, false",
    "21, -XX:+UseZGC, false",
    "21, -XX:+UseZGC -XX:+ZGenerational, true",
    "21, -XX:+ZGenerational, false"
  })
  void itIsToldByVersionAndFlags(int version, String flags, boolean expected) {
    assertThat(GenerationalZgc.isChosen(version, flags.split(" "))).isEqualTo(expected);
  }
}
