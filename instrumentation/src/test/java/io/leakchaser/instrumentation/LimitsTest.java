package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.NEWARRAY;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.T_INT;
import static org.objectweb.asm.Opcodes.V17;

import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

class LimitsTest {
  private final Recorder recorder = new Recorder().listen();
  private final Transformer transformer = SampleLoader.transformer(recorder);

  /** A class with two methods that make arrays: small makes one, and the other 4 bytes for each. */
  private static byte[] classWith(String method, int arrays) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(V17, ACC_PUBLIC, "Big", null, "java/lang/Object", null);
    Map.of(method, arrays, "small", 1)
        .forEach(
            (name, count) -> {
              MethodVisitor code =
                  writer.visitMethod(ACC_PUBLIC | ACC_STATIC, name, "()V", null, null);
              // Hooks may stretch this jump past the 32 KB that its instruction can span.
              Label end = new Label();
              code.visitInsn(ICONST_0);
              code.visitJumpInsn(IFNE, end);
              for (int i = 0; i < count; i++) {
                code.visitInsn(ICONST_0);
                code.visitIntInsn(NEWARRAY, T_INT);
                code.visitInsn(POP);
              }
              code.visitLabel(end);
              code.visitInsn(RETURN);
              code.visitMaxs(0, 0);
            });
    return writer.toByteArray();
  }

  private void run(int arrays) throws Exception {
    Class<?> type = new SampleLoader(transformer).define("Big", classWith("large", arrays));
    SampleLoader.call(type, "large");
    SampleLoader.call(type, "small");
  }

  @Test
  void aMethodThatWouldPassTheLimitOfTheJvmIsSkippedAlone() throws Exception {
    run(10_000);
    assertThat(recorder.heard).hasSize(1);
    assertThat(recorder.warnings)
        .containsExactly(
            "method-too-large: Big#large would pass the JVM's limit of 64 KB with hooks, so the objects that it creates are not tracked.");
  }

  @Test
  void aMethodThatTheJitWouldThenRefuseIsLeftUnhooked() throws Exception {
    run(1_500);
    assertThat(recorder.heard).hasSize(1);
    assertThat(recorder.warnings)
        .singleElement()
        .asString()
        .startsWith("method-too-large-for-jit: Big#large");
  }

  @ParameterizedTest
  @ValueSource(ints = {500, 2_100, 2_500, 4_000})
  void aMethodThatStaysOnItsSideOfTheJitLimitIsHooked(int arrays) throws Exception {
    run(arrays);
    assertThat(recorder.heard).hasSize(arrays + 1);
    assertThat(recorder.warnings).isEmpty();
  }

  @Test
  void theJdksLargeMethodsGiveNoWarning() {
    assertThat(
            transformer.transform(
                Object.class.getModule(), null, "Big", null, null, classWith("large", 1_500)))
        .isNotNull();
    assertThat(recorder.warnings).isEmpty();
  }

  @Test
  void aHugeStaticInitialiserStillCountsAsLinkage() throws Exception {
    SampleLoader.call(
        new SampleLoader(transformer).define("Big", classWith("<clinit>", 10_000)), "small");
    assertThat(recorder.linkages).isOne();
    assertThat(recorder.warnings).isEmpty();
  }

  @Test
  void classFilesFromTheFutureGiveOneWarning() {
    byte[] bytes = classWith("large", 1);
    bytes[7] = 120;
    assertThat(transformer.transform(Object.class.getModule(), null, "Big", null, null, bytes))
        .isNull();
    assertThat(transformer.transform(Object.class.getModule(), null, "Big", null, null, bytes))
        .isNull();
    assertThat(recorder.warnings).singleElement().asString().contains("class-version", "Java 76");
  }

  @Test
  void aTruncatedClassFileIsLeftAloneWithAWarning() {
    assertThat(
            transformer.transform(
                Object.class.getModule(),
                null,
                "a/Big",
                null,
                null,
                Arrays.copyOf(classWith("large", 1), 40)))
        .isNull();
    assertThat(recorder.warnings).singleElement().asString().startsWith("rewrite-failed: a.Big");
  }
}
