package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.instrumentation.core.Scope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AllocationTest {
  private final Recorder recorder = new Recorder().listen();
  private final SampleLoader loader = new SampleLoader(SampleLoader.transformer(recorder));

  static List<String> forms() {
    return List.of(
        "plain",
        "branchInArguments",
        "tryInArguments",
        "primitiveArray",
        "objectArray",
        "multiArray",
        "rowOfMultiArray",
        "arrayClone",
        "superClone",
        "copyOf",
        "typedCopyOf",
        "copyOfRange",
        "reflectiveArray",
        "builderString",
        "concatenation",
        "capturingLambda",
        "returnedBuilder",
        "builderFromEitherBranch");
  }

  @AfterEach
  void nothingWasWorthAWarning() {
    assertThat(recorder.warnings).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("forms")
  void eachFormIsHeardOnce(String form) throws Exception {
    assertThat(recorder.timesHeard(loader.call("Forms", form))).isOne();
  }

  @ParameterizedTest
  @ValueSource(strings = {"constantLambda", "loneBoolean", "confinedBuilder"})
  void whatIsNotNewOrCannotLeaveIsNotHeard(String form) throws Exception {
    loader.sample("Forms");
    recorder.heard.clear();
    loader.call("Forms", form);
    assertThat(recorder.heard).isEmpty();
  }

  @Test
  void aGrowingArrayIsHeardWithItsLength() throws Exception {
    Object source = new Object[LeakChaserHook.LONG_ARRAY];
    loader.sample("Forms");
    recorder.heard.clear();
    Object copy = loader.call("Forms", "grow", source);
    assertThat(recorder.heard).hasSize(1);
    assertThat(recorder.heard.get(0).object()).isSameAs(copy);
    assertThat(recorder.heard.get(0).length()).isEqualTo(((Object[]) copy).length);
  }

  @Test
  void sitesDifferFromEachOtherAndAreTheSameInEveryLoader() throws Exception {
    List<Integer> sites = sites(loader);
    assertThat(sites).doesNotHaveDuplicates().doesNotContain(0).hasSameSizeAs(forms());
    assertThat(sites(new SampleLoader(SampleLoader.transformer(recorder)))).isEqualTo(sites);
  }

  private List<Integer> sites(SampleLoader from) throws Exception {
    List<Integer> sites = new ArrayList<>();
    for (String form : forms()) {
      from.call("Forms", form);
      sites.add(recorder.heard.get(recorder.heard.size() - 1).site());
    }
    return sites;
  }

  @Test
  void aStaticInitialiserIsLinkageEvenIfItThrows() throws Exception {
    loader.sample("Linkage$Initialised");
    assertThatThrownBy(() -> loader.sample("Linkage$Failing"))
        .hasCauseInstanceOf(NumberFormatException.class);
    assertThat(recorder.linkages).isEqualTo(2);
    assertThat(recorder.linkageDepth).isZero();
  }

  @Test
  void loadClassIsLinkageAndKeepsItsOwnHandlers() throws Exception {
    assertThat(loader.call("Linkage$Loader", "loadClass", "handled")).isEqualTo(Void.class);
    assertThatThrownBy(() -> loader.call("Linkage$Loader", "loadClass", "missing"))
        .isInstanceOf(ClassNotFoundException.class);
    assertThat(recorder.linkages).isEqualTo(2);
    assertThat(recorder.linkageDepth).isZero();
  }

  @Test
  void aClassWithNothingToHookIsLeftAlone() throws IOException {
    byte[] bytes = SampleLoader.bytesOf(SampleLoader.SAMPLES + "Stranger");
    assertThat(
            SampleLoader.transformer(recorder)
                .transform(loader.getUnnamedModule(), loader, null, null, null, bytes))
        .isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "io/leakchaser/LeakChaser, false",
    "io/leakchaser/Bridge, true",
    "io/leakchaser/agent/Premain, false",
    "io/leakchaser/hook/LeakChaserHook, false",
    "io/leakchaser/examples/Screen, true",
    "java/lang/ThreadLocal$ThreadLocalMap, false",
    "java/lang/VirtualThread, false",
    "java/lang/Thread, true"
  })
  void theAgentAndWhatItStandsOnAreOutOfScope(String name, boolean included) {
    assertThat(Scope.includes(name)).isEqualTo(included);
  }
}
