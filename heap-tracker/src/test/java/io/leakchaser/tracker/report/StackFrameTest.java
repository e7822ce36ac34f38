package io.leakchaser.tracker.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StackFrameTest {
  @Test
  void irregularRecursionIsFoldedWithItsBytes() {
    List<String> stack = List.of("new left right left left right left right right main".split(" "));

    assertThat(StackFrame.fold(stack, LongStream.rangeClosed(1, 10).toArray()))
        .containsExactly(
            new StackFrame("new", 0, 1),
            new StackFrame("left", 0, 2),
            new StackFrame("right", 6, 3 + 4 + 5 + 6 + 7 + 8 + 9),
            new StackFrame("main", 0, 10));
  }

  @Test
  void aChainOfFiltersIsNoRecursion() {
    List<String> stack = List.of("servlet next chain auth next chain log next chain".split(" "));

    assertThat(StackFrame.fold(stack)).extracting(StackFrame::at).isEqualTo(stack);
  }
}
