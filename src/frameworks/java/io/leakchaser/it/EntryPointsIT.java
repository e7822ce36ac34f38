package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.work.Work;
import io.leakchaser.it.JsonReport.TransactionCount;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each framework calls the application's handlers, with no transaction configured. */
class EntryPointsIT {
  @ParameterizedTest
  @CsvSource({
    "JaxRsWork, $Orders#list $Pets#find",
    "GrpcWork, #check",
    "JmsWork, #onMessage",
    "SpringJmsWork, #order",
    "KafkaWork, #order",
    "RabbitWork, #order",
    "QuartzWork, #execute",
    "VertxWork, #list #main",
    "SpringMvcWork, $Shop#composed $Shop#exchange $Stock#inherited"
  })
  void eachCallIsOneTransactionNamedAfterTheApplicationsMethod(String program, String handlers)
      throws ClassNotFoundException {
    String name = Work.class.getPackageName() + "." + program;

    JsonReport report =
        Jvm.running(Class.forName(name, false, Work.class.getClassLoader()))
            .classPath(TestClassPath.withoutAgent())
            .run()
            .completeReport();

    assertThat(report.transactions())
        .extracting(TransactionCount::name)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(handlers.split(" ")).map(handler -> name + handler).toList());
    assertThat(report.transactions().stream().mapToLong(TransactionCount::count).sum())
        .isEqualTo(Work.CALLS);
    assertThat(report.findings()).isEmpty();
  }
}
