package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.acme.shop.JdkShop;
import com.acme.shop.JettyShop;
import com.acme.shop.NettyShop;
import com.acme.shop.SpringShop;
import com.acme.shop.TomcatShop;
import io.leakchaser.it.JsonReport.TransactionCount;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Real servers, with no transaction configured. */
class ServersIT {
  private static final int REQUESTS = 3_000;

  static Stream<Arguments> servers() {
    return Stream.of(
        arguments(JdkShop.class, "handle"),
        arguments(TomcatShop.class, "doGet"),
        arguments(JettyShop.class, "doGet"),
        arguments(NettyShop.class, "channelRead0"));
  }

  @ParameterizedTest
  @MethodSource("servers")
  void aLeakIsPutDownToTheApplicationsHandler(Class<?> server, String method) {
    String handler = server.getName() + "#" + method;
    try (Shop shop = Shop.open(Shop.jvm(server).flags("-Dleak=true"))) {
      shop.load(REQUESTS);

      JsonReport report = shop.fork().finish().completeReport();

      assertThat(report.transactions())
          .containsExactly(new TransactionCount(handler, "INFER", REQUESTS));
      assertThat(report.findings()).hasSize(1);
      assertThat(report.heldBy(Shop.HOLDER).transaction()).isEqualTo(handler);
    }
  }

  @Test
  void aLambdaIsAHandlerToo() {
    try (Shop shop = Shop.open(Jvm.running(JdkShop.class))) {
      shop.visit("/ping");

      assertThat(shop.fork().finish().completeReport().transactions())
          .singleElement()
          .satisfies(type -> assertThat(type.name()).startsWith(JdkShop.class.getName() + "#"));
    }
  }

  @Test
  void entryPointsCanBeTurnedOff() {
    try (Shop shop = Shop.open(Jvm.running(JdkShop.class).options("entryPoints=off"))) {
      shop.load(10);

      assertThat(shop.fork().finish().completeReport().transactions()).isEmpty();
    }
  }

  @Test
  void springsControllersAndScheduledMethodsAreTransactions() {
    String name = SpringShop.class.getName();
    try (Shop shop = Shop.open(Shop.jvm(SpringShop.class).flags("-Dleak=true"))) {
      shop.load(2 * REQUESTS);

      JsonReport report = shop.fork().finish().completeReport();

      assertThat(report.transactions())
          .extracting(TransactionCount::name)
          .containsExactlyInAnyOrder(name + "#order", name + "#refreshPrices");
      assertThat(report.findings()).hasSize(2);
      assertThat(report.heldBy(Shop.HOLDER).transaction()).isEqualTo(name + "#order");
      assertThat(report.heldBy(name + ".prices").transaction()).isEqualTo(name + "#refreshPrices");
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "slow", matches = ".*")
  void aHealthySpringBootApplicationUnderLoadHasNoFinding() {
    try (Shop shop = Shop.open(Shop.jvm(SpringShop.class).withoutReport())) {
      for (int round = 0; round < 2; round++) {
        shop.load(10_000);

        JsonReport report = Tools.check(shop);

        assertThat(report.status()).isEqualTo("complete");
        assertThat(report.findings()).isEmpty();
      }
      assertThat(shop.fork().finish().stderr()).doesNotContain("LEAK").contains("no findings");
    }
  }
}
