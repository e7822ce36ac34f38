package io.leakchaser.instrumentation.allocations;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ShortKeysTest {
  @Test
  void noKeyComesTwiceAndThenTheyRunOutForGood() {
    ShortKeys keys = new ShortKeys();
    Set<Integer> issued = new HashSet<>();
    for (int i = 0; i < 65_535; i++) {
      issued.add(keys.next());
    }
    assertThat(issued)
        .hasSize(65_535)
        .doesNotContain(ShortKeys.NONE)
        .allMatch(key -> key == key.shortValue());
    assertThat(List.of(keys.next(), keys.next())).containsOnly(ShortKeys.NONE);
  }
}
