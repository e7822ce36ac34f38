package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leakchaser.it.programs.Hello;
import io.leakchaser.it.programs.Server;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The harness itself must fail, and not hang, when a program does not do as expected. */
class ForkIT {
  @Test
  void waitingFailsWhenTheProgramEndsWithoutTheText() {
    try (Fork fork = Jvm.running(Hello.class).withoutAgent().start()) {
      fork.awaitOutput("hello");

      assertThatThrownBy(() -> fork.awaitOutput("goodbye"))
          .hasMessageContaining("ended without printing 'goodbye'");
    }
  }

  @Test
  void waitingFailsAtTheTimeLimit() {
    try (Fork fork =
        Jvm.running(Server.class).withoutAgent().timeLimit(Duration.ofMillis(200)).start()) {
      assertThatThrownBy(() -> fork.awaitOutput("goodbye")).hasMessageContaining("time limit");
    }
  }

  @Test
  void finishingEndsTheProgramsInput() {
    try (Fork fork = Jvm.running(Server.class).withoutAgent().start()) {
      fork.awaitOutput("round 0 done");
      fork.send("leak");

      assertThat(fork.finish().exitCode()).isZero();
    }
  }
}
