package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.leakchaser.instrumentation.probes.UseProbes;
import io.leakchaser.instrumentation.regions.MethodPattern;
import io.leakchaser.instrumentation.regions.RegionFinder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegionTest {
  private static final String EXIT = "exit transaction";

  private final Recorder recorder = new Recorder().listen();

  private SampleLoader loader(String... patterns) {
    return new SampleLoader(SampleLoader.transformer(recorder, patterns));
  }

  @Test
  void annotationsMakeRegions() throws Exception {
    SampleLoader loader = loader();
    loader.call("Work", "inferred");
    assertThat(loader.call("Work", "checked", 1L, "query", new int[] {2, 3})).isEqualTo(6L);
    loader.call("Work", "shared");
    assertThat(recorder.regions)
        .containsExactly(
            "INFER Work#inferred", EXIT, "CHECK Work#checked query", EXIT, "share", "exit share");
    assertThat(recorder.warnings).isEmpty();
  }

  @Test
  void anExceptionEndsTheRegion() {
    assertThatNullPointerException()
        .isThrownBy(() -> loader().call("Work", "checked", 1L, "query", null));
    assertThat(recorder.regions).containsExactly("CHECK Work#checked query", EXIT);
  }

  @Test
  void theAnnotationWinsOverAPattern() throws Exception {
    loader("*.Work#*").call("Work", "shared");
    assertThat(recorder.regions).containsExactly("share", "exit share");
  }

  @Test
  void aPrimitiveOrSecondIdentifierIsAWarning() throws Exception {
    SampleLoader loader = loader();
    loader.call("Work$Misused", "primitive", 1);
    loader.call("Work$Misused", "two", "a", "b");
    assertThat(recorder.regions)
        .containsExactly("INFER Work$Misused#primitive", EXIT, "INFER Work$Misused#two a", EXIT);
    assertThat(recorder.warnings)
        .satisfiesExactly(
            warning -> assertThat(warning).contains("Misused#primitive", "on a primitive"),
            warning -> assertThat(warning).contains("Misused#two", "more than one"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Work.Api#handle", "Work.Base#handle", "Work.Api#*"})
  void aPatternMatchesOverridesButNotBridgesOrStrangers(String pattern) throws Exception {
    SampleLoader loader = loader(SampleLoader.SAMPLES + pattern);
    loader.call("Work$Impl", "run");
    loader.call("Work$Unrelated", "run");
    assertThat(recorder.regions).containsExactly("INFER Work$Impl#handle", EXIT);
  }

  @Test
  void aPatternMatchesOverloads() throws Exception {
    loader("*Unrelated#handle").call("Work$Unrelated", "run");
    assertThat(recorder.regions)
        .containsExactly("INFER Work$Unrelated#handle", EXIT, "INFER Work$Unrelated#handle", EXIT);
  }

  @Test
  void aShareWinsOverAWildcardAndOnlyUnusedPatternsAreUnmatched() throws Exception {
    MethodPattern typo = MethodPattern.parse("*Impl#hnadle");
    RegionFinder regions =
        new RegionFinder(
            List.of(MethodPattern.parse("*Impl#*e*"), typo),
            List.of(MethodPattern.parse("*Impl#other")),
            true,
            recorder);
    new SampleLoader(SampleLoader.hooking(regions, new UseProbes(), recorder))
        .call("Work$Impl", "run");
    assertThat(recorder.regions)
        .containsExactly("INFER Work$Impl#handle", EXIT, "share", "exit share");
    assertThat(regions.unmatched()).containsExactly(typo);
  }

  @Test
  void theApiReachesTheHookUnderTheNameOfTheMethodItIsWrittenIn() throws Exception {
    loader().call("Work", "byApi");
    assertThat(recorder.regions).containsExactly("name Work#byApi", "INFER null", EXIT);
  }

  @ParameterizedTest
  @CsvSource({
    "Jakarta, doGet, 2",
    "Javax, service, 2",
    "Http, handle, 1",
    "Netty, channelRead0, 2",
    "Spring, show, 0",
    "Spring, sweep, 0",
    "Spring, list, 0",
    "Composed, show, 0",
    "Composed, list, 0",
    "Composed, sweep, 0",
    "Bare, list, 0",
    "Pets, find, 0",
    "Pets, add, 0",
    "Jms, onMessage, 1",
    "Vertx, handle, 1",
    "Grpc, check, 2",
    "Lambdas, route, 0",
    "Lambdas, listen, 0"
  })
  void aHandlerIsATransactionWithNoConfiguration(String type, String method, int parameters)
      throws Exception {
    loader().call("Handlers$" + type, method, new Object[parameters]);
    assertThat(recorder.regions).containsExactly("INFER Handlers$" + type + "#" + method, EXIT);
  }

  @Test
  void whatOnlyResemblesAHandlerIsNone() throws Exception {
    loader().call("Handlers$LookAlike", "handle", new Object[1]);
    loader().call("Handlers$Spring", "assist");
    loader().call("Handlers$Grpc", "assist", new Object[1]);
    loader().call("Handlers$Lambdas", "others", new Object[1]);
    assertThat(recorder.regions).isEmpty();
  }

  @Test
  void theFrameworksOwnHandlerIsNone() throws Exception {
    SampleLoader loader =
        new SampleLoader(
            name -> name.startsWith(SampleLoader.SAMPLES) || name.startsWith("io.netty."),
            SampleLoader.transformer(recorder));
    Class<?> handler = loader.sample("Handlers$Netty");
    handler
        .getMethod(
            "channelRead", loader.loadClass("io.netty.channel.ChannelHandlerContext"), Object.class)
        .invoke(handler.getConstructor().newInstance(), null, "message");
    assertThat(recorder.regions).containsExactly("INFER Handlers$Netty#channelRead0", EXIT);
  }
}
