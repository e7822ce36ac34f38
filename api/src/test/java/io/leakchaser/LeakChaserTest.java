package io.leakchaser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class LeakChaserTest {
  private final Object object = new Object();

  @Test
  void withoutTheAgentACheckSaysThatNothingWasChecked() {
    Report report = LeakChaser.check();

    assertThat(LeakChaser.isActive()).isFalse();
    assertThat(report.status()).isEqualTo("inactive");
    assertThat(report.findings()).isEmpty();
    assertThat(report.warnings()).extracting(Report.Warning::code).containsExactly("no-agent");
    assertThatThrownBy(report::assertNoLeaks)
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("-javaagent:");
  }

  @Test
  void withoutTheAgentEveryRegionIsTheSameObject() {
    try (Region region = LeakChaser.share()) {
      assertThat(LeakChaser.transaction(object)).isSameAs(region);
      assertThat(LeakChaser.transaction(object, Mode.INFER)).isSameAs(region);
      assertThat(LeakChaser.transaction(Mode.CHECK)).isSameAs(region);
    }
  }

  @Test
  void shareReturnsWhatItsSupplierGives() {
    assertThat(LeakChaser.share(() -> object)).isSameAs(object);
    assertThat(LeakChaser.<Object>share(() -> null)).isNull();
  }

  @Test
  void nullArgumentsAreNamed() {
    rejects("object", () -> LeakChaser.assertDies(null));
    rejects("object", () -> LeakChaser.assertDies(null, "m"));
    rejects("message", () -> LeakChaser.assertDies(object, null));
    rejects("first", () -> LeakChaser.assertDiesBefore(null, object));
    rejects("first", () -> LeakChaser.assertDiesBefore(null, object, "m"));
    rejects("second", () -> LeakChaser.assertDiesBefore(object, null));
    rejects("second", () -> LeakChaser.assertDiesBefore(object, null, "m"));
    rejects("message", () -> LeakChaser.assertDiesBefore(object, object, null));
    rejects("object", () -> LeakChaser.assertDiesBeforeAlloc(null, object));
    rejects("object", () -> LeakChaser.assertDiesBeforeAlloc(null, object, "m"));
    rejects("successor", () -> LeakChaser.assertDiesBeforeAlloc(object, null));
    rejects("message", () -> LeakChaser.assertDiesBeforeAlloc(object, object, null));
    rejects("identifier", () -> LeakChaser.transaction((Object) null));
    rejects("identifier", () -> LeakChaser.transaction(null, Mode.INFER));
    rejects("mode", () -> LeakChaser.transaction(object, null));
    rejects("mode", () -> LeakChaser.transaction((Mode) null));
    rejects("supplier", () -> LeakChaser.share((Supplier<Object>) null));
  }

  private static void rejects(String name, ThrowingCallable call) {
    assertThatNullPointerException().isThrownBy(call).withMessage(name + " must not be null");
  }
}
