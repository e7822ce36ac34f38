package io.leakchaser.instrumentation.causes;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.instrumentation.causes.samples.Expect;
import io.leakchaser.instrumentation.causes.samples.Leaking;
import io.leakchaser.instrumentation.causes.samples.Limited;
import io.leakchaser.tracker.code.CodeBound;
import io.leakchaser.tracker.code.Diagnosis;
import io.leakchaser.tracker.code.Inquiry;
import io.leakchaser.tracker.explain.Cause;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * An agent and a program in one, which makes each named inquiry and prints whether it passed. Its
 * clock moves only as the samples are called.
 */
public final class InquiringJvm {
  static final List<String> CHECKS =
      List.of(
          "aRunningLoopGivesNoCause",
          "twoHoldersInOneMethodAreToldApart",
          "threadsAreFollowedOneByOne",
          "countersKeepNothingAlive",
          "closingRestoresTheCode");

  private static final int CALLS_PER_STEP = 100;
  private static Instrumentation instrumentation;

  private long nanos;
  private int calls;
  private int retransformations;

  public static void premain(String options, Instrumentation given) {
    instrumentation = given;
  }

  static Stream<Class<?>> samples() {
    return Stream.of(Leaking.class, Limited.class)
        .flatMap(outer -> Stream.of(outer.getDeclaredClasses()))
        .filter(type -> type.isAnnotationPresent(Expect.class));
  }

  public static void main(String[] names) {
    for (String name : names) {
      try {
        if (CHECKS.contains(name)) {
          InquiringJvm.class.getDeclaredMethod(name).invoke(new InquiringJvm());
        } else {
          new InquiringJvm()
              .check(samples().filter(type -> type.getSimpleName().equals(name)).findAny().get());
        }
        System.out.println("passed " + name);
      } catch (Throwable e) {
        System.out.println(
            "failed "
                + name
                + " "
                + String.valueOf(e.getCause() == null ? e : e.getCause()).replace('\n', ' '));
      }
    }
    System.exit(0);
  }

  private void check(Class<?> type) throws Exception {
    Expect expected = type.getAnnotation(Expect.class);
    IntConsumer sample = (IntConsumer) type.getConstructor().newInstance();
    step(sample);
    Inquiry inquiry = open(sample, expected.via());
    if (!expected.boundInCode().isEmpty()) {
      assertThat(describe(inquiry.diagnosis().bound()))
          .as("in the code")
          .isEqualTo(expected.boundInCode());
    }
    finish(sample, inquiry);

    Diagnosis diagnosis = inquiry.diagnosis();
    Cause cause = diagnosis.cause();
    assertThat(describe(diagnosis.bound())).isEqualTo(expected.bound());
    if (!expected.cause().isEmpty()) {
      assertThat(cause.pattern()).as("%s", cause).isEqualTo(expected.cause());
    }
    if (!expected.why().isEmpty()) {
      assertThat(cause.why().replaceAll("line \\d+", "line N")).isEqualTo(expected.why());
    }
    if (expected.retransformations() >= 0) {
      assertThat(retransformations).isEqualTo(expected.retransformations());
    }
    Path source =
        Path.of("src/test/java", type.getEnclosingClass().getName().replace('.', '/') + ".java");
    List<String> lines = Files.readAllLines(source);
    IntStream.range(0, lines.size())
        .filter(line -> lines.get(line).endsWith("// at " + type.getSimpleName()))
        .forEach(
            line ->
                assertThat(cause.at())
                    .endsWith("(" + source.getFileName() + ":" + (line + 1) + ")"));
  }

  private static String describe(CodeBound bound) {
    return bound == null ? "none" : bound.kind() + " " + bound.limit() + " " + bound.proof();
  }

  private Inquiry open(Object owner, String... via) {
    // The tests' libraries have nothing to do with the samples, and take long to search.
    return new CodeCauseFinder(
            instrumentation,
            () ->
                Stream.<Class<?>>of(instrumentation.getAllLoadedClasses())
                    .filter(
                        type ->
                            type.getName()
                                .matches("java\\.util\\..*|.*\\.samples\\..*|.*InquiringJvm.*")),
            () -> nanos)
        .open(new ReflectedPath(owner, via), Duration.ofHours(1));
  }

  private void step(IntConsumer sample) {
    for (int i = 0; i < CALLS_PER_STEP; i++) {
      sample.accept(calls++);
    }
    nanos += Duration.ofSeconds(10).toNanos();
  }

  private void finish(IntConsumer sample, Inquiry... inquiries) {
    List<Inquiry> open = new ArrayList<>(List.of(inquiries));
    while (!open.isEmpty()) {
      assertThat(nanos).as("it has told in time").isLessThan(Duration.ofMinutes(6).toNanos());
      for (Inquiry inquiry : List.copyOf(open)) {
        if (inquiry.poll()) {
          inquiry.close();
          open.remove(inquiry);
        } else if (inquiry.classesToProbe() > 0) {
          inquiry.probe();
          retransformations++;
        }
      }
      step(sample);
    }
  }

  static final class Loop implements Runnable {
    private final Set<Integer> held = new HashSet<>();
    final CyclicBarrier turn = new CyclicBarrier(2);

    void forget(int i) {
      held.remove(i);
    }

    @Override
    public void run() {
      for (int i = 0; meet(turn); i++) {
        held.add(i);
        if (i % 2 == 0) {
          forget(i);
        }
      }
    }
  }

  private static boolean meet(CyclicBarrier barrier) {
    try {
      barrier.await();
      return true;
    } catch (Exception stopped) {
      return false;
    }
  }

  void aRunningLoopGivesNoCause() {
    Loop loop = new Loop();
    Thread thread = new Thread(loop);
    thread.start();
    step(i -> meet(loop.turn));
    Inquiry inquiry = open(loop);
    finish(i -> meet(loop.turn), inquiry);
    thread.interrupt();

    assertThat(retransformations).isEqualTo(1);
    assertThat(inquiry.diagnosis().cause().pattern()).isEqualTo(Cause.UNKNOWN);
    assertThat(inquiry.diagnosis().cause().add()).hasSize(1);
  }

  static final class Either {
    private final Set<Integer> held = new HashSet<>();

    void handle(int i, boolean throwing) {
      held.add(i);
      if (throwing) {
        Leaking.charge(i);
      } else if (i % 10 == 0) {
        return;
      }
      held.remove(i);
    }

    void call(int i, boolean throwing) {
      try {
        handle(i, throwing);
      } catch (IllegalStateException declined) {
        // The customer is told.
      }
    }
  }

  void twoHoldersInOneMethodAreToldApart() {
    Either throwing = new Either();
    Either returning = new Either();
    Inquiry first = open(throwing);
    Inquiry second = open(returning);
    finish(
        i -> {
          throwing.call(i, true);
          returning.call(i, false);
        },
        first,
        second);

    assertThat(first.diagnosis().cause().why()).contains("charge() throws IllegalStateException");
    assertThat(first.diagnosis().cause().removedShare()).isEqualTo(0.95);
    assertThat(second.diagnosis().cause().why()).contains("it returns");
    assertThat(second.diagnosis().cause().removedShare()).isEqualTo(0.9);
  }

  void threadsAreFollowedOneByOne() {
    Leaking.Thrown sample = new Leaking.Thrown();
    Inquiry inquiry = open(sample);
    finish(i -> IntStream.range(i * 20, i * 20 + 20).parallel().forEach(sample), inquiry);

    assertThat(inquiry.diagnosis().cause().why()).contains("charge() throws IllegalStateException");
    assertThat(inquiry.diagnosis().cause().removedShare()).isEqualTo(0.95);
  }

  void countersKeepNothingAlive() {
    List<IntConsumer> sample = new ArrayList<>(List.of(new Leaking.NewLambda()));
    WeakReference<Object> owner = new WeakReference<>(sample.get(0));
    try (Inquiry inquiry = open(sample.get(0))) {
      inquiry.probe();
      step(sample.remove(0));
      inquiry.poll();
      assertThat(inquiry.diagnosis().cause().pattern()).isEqualTo(Cause.REMOVAL_MISSES);
      System.gc();
      assertThat(owner.get()).isNull();
      assertThat(inquiry.poll()).isTrue();
    }
  }

  /** The hook's name proves nothing, as HotSpot merges the constant pools of a class's versions. */
  private static boolean callsCounters(byte[] file) {
    ClassNode type = new ClassNode();
    new ClassReader(file).accept(type, 0);
    return type.methods.stream()
        .flatMap(method -> Stream.of(method.instructions.toArray()))
        .anyMatch(
            each ->
                each instanceof MethodInsnNode call && call.owner.endsWith("LeakChaserCounters"));
  }

  void closingRestoresTheCode() throws Exception {
    Either sample = new Either();
    Inquiry inquiry = open(sample);
    assertThat(inquiry.classesToProbe()).isEqualTo(1);
    inquiry.probe();
    List<Boolean> hasCounters = new ArrayList<>();
    ClassFileTransformer spy =
        new ClassFileTransformer() {
          @Override
          public byte[] transform(
              ClassLoader loader,
              String name,
              Class<?> type,
              ProtectionDomain domain,
              byte[] bytes) {
            if (type == Either.class) {
              hasCounters.add(callsCounters(bytes));
            }
            return null;
          }
        };
    instrumentation.addTransformer(spy, true);
    instrumentation.retransformClasses(Either.class);
    assertThat(inquiry.classesToRestore()).isEqualTo(1);
    inquiry.close();
    instrumentation.removeTransformer(spy);

    assertThat(hasCounters).hasSize(2);
    assertThat(hasCounters.get(0)).isTrue();
    assertThat(inquiry.classesToRestore()).isZero();
    assertThat(hasCounters.get(1)).isFalse();
  }
}
