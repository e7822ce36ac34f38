package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.leakchaser.instrumentation.probes.Coverage;
import io.leakchaser.instrumentation.regions.MethodPattern;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The agent and main class of the JVM that {@link LiveJvmTest} starts. Each public instance method
 * is a test. The class path stands for the agent's loader, and the samples are the application.
 */
public final class LiveJvm {
  private static Instrumentation instrumentation;

  private final Instrumenter instrumenter;
  private SampleLoader loader;
  private final Recorder recorder =
      new Recorder() {
        @Override
        public byte[] rewriteLambda(byte[] classFile) {
          return instrumenter.rewriteLambda(classFile);
        }

        @Override
        public void exiting() {
          System.out.println("exiting");
        }
      };

  private LiveJvm() {
    instrumenter =
        new Instrumenter(
            instrumentation,
            List.of(MethodPattern.parse("*.Work.Api#handle")),
            List.of(MethodPattern.parse("java.util.StringTokenizer#countTokens")),
            true,
            recorder);
  }

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  public static void main(String[] tests) throws ReflectiveOperationException {
    LiveJvm jvm = new LiveJvm();
    jvm.recorder.listen();
    jvm.instrumenter.install();
    jvm.instrumenter.hookAllocations();
    for (String test : tests) {
      jvm.loader = new SampleLoader(null);
      jvm.recorder.regions.clear();
      try {
        LiveJvm.class.getMethod(test).invoke(jvm);
        System.out.println("passed " + test);
      } catch (InvocationTargetException e) {
        e.getCause().printStackTrace(System.out);
      }
    }
    jvm.recorder.warnings.forEach(System.out::println);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("application hook")));
  }

  public void everyFormIsHeard() throws Exception {
    List<String> forms = new ArrayList<>(AllocationTest.forms());
    forms.addAll(
        List.of(
            "boxedInt",
            "boxedLong",
            "boxedDouble",
            "reflection",
            "methodHandle",
            "constructorReference",
            "stringConcat",
            "formatted",
            "jdkFactory"));
    for (String form : forms) {
      assertThat(recorder.timesHeard(loader.call("Forms", form))).as(form).isBetween(1L, 2L);
    }
  }

  /** The JVM runs with -Xbatch, so this many calls do reach C2. */
  public void intrinsicsAreStillHeardOnceCompiled() throws Exception {
    for (String form :
        List.of(
            "boxedInt",
            "boxedDouble",
            "copyOf",
            "copyOfRange",
            "arrayClone",
            "superClone",
            "builderString",
            "reflectiveArray",
            "concatenation")) {
      var method = loader.sample("Forms").getMethod(form);
      int missed = 0;
      for (int i = 0; i < 30_000; i++) {
        recorder.heard.clear();
        missed += recorder.timesHeard(method.invoke(null)) == 0 ? 1 : 0;
      }
      assertThat(missed).as(form).isZero();
    }
  }

  public void linkingACallSiteIsLinkage() throws Exception {
    loader.call("Forms", "plain");
    int before = recorder.linkages;
    loader.call("Forms", "capturingLambda");
    assertThat(recorder.linkages).isGreaterThan(before);
    assertThat(recorder.linkageDepth).isZero();
  }

  interface Hidden {}

  public void definedClassesAreHeardButNotWeakHiddenOnes() throws Exception {
    recorder.defined.clear();
    loader.call("Forms", "capturingLambda");
    loader.call("Forms", "concatenation");
    Class<?> hidden =
        MethodHandles.lookup()
            .defineHiddenClass(
                SampleLoader.bytesOf(Hidden.class.getName()),
                false,
                MethodHandles.Lookup.ClassOption.STRONG)
            .lookupClass();
    MethodHandles.lookup().defineHiddenClass(SampleLoader.bytesOf(Hidden.class.getName()), false);

    List<Class<?>> defined = List.copyOf(recorder.defined);
    assertThat(defined).contains(loader.sample("Forms"));
    assertThat(defined)
        .filteredOn(Class::isHidden)
        .contains(hidden)
        .allMatch(type -> type == hidden || type.getName().contains("$$Lambda"));
  }

  public void handlersMayBeLambdasOrMethodReferences() {
    assertThatIOException().isThrownBy(() -> loader.call("Handlers", "lambdas"));
    assertThat(recorder.regions)
        .containsExactly(
            "INFER Handlers#serve",
            "exit transaction",
            "INFER Handlers#lambdas",
            "exit transaction");
  }

  public void patternsReachOverridesAndTheJdk() throws Exception {
    loader.call("Work$Impl", "run");
    var tokenizer = new java.util.StringTokenizer("a b");
    instrumenter.catchUp();
    assertThat(tokenizer.countTokens()).isEqualTo(2);
    assertThat(recorder.regions)
        .containsExactly("INFER Work$Impl#handle", "exit transaction", "share", "exit share");
    assertThat(instrumenter.unmatched()).isEmpty();
  }

  public void catchUpFindsAClassThatLoadedInsideTheTransformer() throws Exception {
    SampleLoader inner = loader;
    // The transformer asks the loader for the supertypes of a class that may match a pattern.
    SampleLoader outer =
        new SampleLoader(name -> name.startsWith(SampleLoader.SAMPLES), null) {
          @Override
          public InputStream getResourceAsStream(String name) {
            assertThatCode(() -> inner.sample("Forms")).doesNotThrowAnyException();
            return super.getResourceAsStream(name);
          }
        };
    outer.sample("Work$Impl");
    assertThat(recorder.timesHeard(inner.call("Forms", "plain"))).isZero();
    instrumenter.catchUp();
    assertThat(recorder.timesHeard(inner.call("Forms", "plain"))).isOne();
  }

  public void probesSeeEveryUseUntilTheyAreTakenOff() throws Exception {
    List<String> uses =
        List.of(
            "call",
            "callInherited",
            "callDefault",
            "readAsNestmate",
            "readFromOtherInstance",
            "writeFromConstructor",
            "writeFromOtherClass");
    Object item = loader.call("Probed", "create");
    // The first time, one accessor loads after the probes are in place.
    for (int round = 0; round < 2; round++) {
      assertThat(instrumenter.probe(Set.of(item.getClass()))).containsValue(Coverage.ALL_USES);
      for (String use : uses) {
        recorder.used.clear();
        loader.call("Probed", use, item);
        assertThat(recorder.used).as(use).contains(item);
      }
      assertThat(instrumenter.probe(Set.of())).isEmpty();
      recorder.used.clear();
      for (String use : uses) {
        loader.call("Probed", use, item);
      }
      assertThat(recorder.used).isEmpty();
    }
  }

  public void coverageAdmitsWhatCouldGoUnseen() throws Exception {
    Map<Class<?>, Coverage> expected =
        Map.of(
            loader.sample("Probed$Point"),
            Coverage.ALL_USES,
            loader.sample("Probed$JdkHeir"),
            Coverage.SOME_USES,
            loader.sample("Probed$WithNative"),
            Coverage.SOME_USES,
            loader.sample("Probed$WithJdkDefault"),
            Coverage.SOME_USES,
            loader.sample("Probed$Point").arrayType(),
            Coverage.NONE,
            loader.call("Forms", "constantLambda").getClass(),
            Coverage.NONE,
            String.class,
            Coverage.NONE);
    assertThat(instrumenter.probe(expected.keySet())).isEqualTo(expected);
    instrumenter.probe(Set.of());
  }

  public void aLambdaReportsItsUseOnlyWhileProbed() throws Exception {
    Supplier<?> lambda = (Supplier<?>) loader.call("Forms", "capturingLambda");
    recorder.used.clear();
    assertThat(instrumenter.probe(Set.of(lambda.getClass()))).containsValue(Coverage.ALL_USES);
    assertThat(lambda.get()).isEqualTo(1000);
    instrumenter.probe(Set.of());
    assertThat(lambda.get()).isEqualTo(1000);
    assertThat(recorder.used).containsExactly(lambda);
  }

  public void oneBadClassDoesNotLoseTheBatch() throws Exception {
    Object item = loader.call("Probed", "create");
    Class<?> bad = loader.sample("Probed$Point");
    ClassFileTransformer spoiler =
        new ClassFileTransformer() {
          @Override
          public byte[] transform(
              ClassLoader from, String name, Class<?> type, ProtectionDomain domain, byte[] bytes) {
            return bad.equals(type) ? new byte[16] : null;
          }
        };
    instrumentation.addTransformer(spoiler, true);
    var coverage = instrumenter.probe(Set.of(bad, item.getClass()));
    instrumentation.removeTransformer(spoiler);
    loader.call("Probed", "call", item);
    instrumenter.probe(Set.of());
    assertThat(coverage)
        .containsEntry(bad, Coverage.SOME_USES)
        .containsEntry(item.getClass(), Coverage.ALL_USES);
    assertThat(recorder.used).contains(item);
    assertThat(recorder.warnings).singleElement().asString().contains("Probed$Point");
    recorder.warnings.clear();
  }

  public void noLoaderIsKeptAlive() throws Exception {
    loader.call("Work$Impl", "run");
    instrumenter.probe(Set.of(loader.sample("Probed$Point")));
    WeakReference<Object> reference = new WeakReference<>(loader);
    loader = null;
    for (int i = 0; i < 20 && !reference.refersTo(null); i++) {
      recorder.defined.clear();
      recorder.heard.clear();
      System.gc();
    }
    assertThat(reference.refersTo(null)).isTrue();
    instrumenter.probe(Set.of());
  }

  public void uninstallRestoresClassesAndInstallWorksAgain() throws Exception {
    loader.sample("Forms");
    instrumenter.uninstall();
    assertThat(recorder.timesHeard(loader.call("Forms", "plain"))).isZero();
    assertThat(recorder.timesHeard(loader.call("Forms", "jdkFactory"))).isZero();
    instrumenter.install();
    assertThat(recorder.timesHeard(loader.call("Forms", "plain"))).isZero();
    instrumenter.hookAllocations();
    assertThat(recorder.timesHeard(loader.call("Forms", "plain"))).isOne();
    assertThat(recorder.timesHeard(loader.call("Forms", "jdkFactory"))).isOne();
  }
}
