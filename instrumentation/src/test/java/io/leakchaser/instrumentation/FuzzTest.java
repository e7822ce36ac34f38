package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.F_FULL;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.TOP;
import static org.objectweb.asm.Opcodes.V17;

import io.leakchaser.instrumentation.probes.UseProbes;
import io.leakchaser.instrumentation.regions.MethodPattern;
import io.leakchaser.instrumentation.regions.RegionFinder;
import io.leakchaser.instrumentation.samples.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

class FuzzTest {
  private final Recorder recorder = new Recorder().listen();

  @Test
  void rewrittenCodeComputesTheSameAndEachNodeIsHeardOnce() throws Exception {
    UseProbes probes = new UseProbes();
    // Probes go by name, so any classes of these names will do.
    Class<?> generated =
        new SampleLoader(null).define(RandomClass.NAME, new RandomClass(0).generate());
    probes.replace(Set.of(generated), List.of());
    RegionFinder regions =
        new RegionFinder(List.of(MethodPattern.parse("Generated#run")), List.of(), true, recorder);
    Transformer withEverything = SampleLoader.hooking(regions, probes, recorder);
    Transformer plain = SampleLoader.transformer(recorder);

    for (int seed = 0; seed < 600; seed++) {
      byte[] bytes = new RandomClass(seed).generate();
      List<Object> expected = results(null, bytes);
      for (Transformer transformer : List.of(plain, withEverything)) {
        assertThat(results(transformer, bytes)).as("seed %d", seed).isEqualTo(expected);
      }
    }
    assertThat(recorder.warnings).isEmpty();
    assertThat(recorder.regions).hasSize(600 * 3 * 2);
    assertThat(recorder.used).isNotEmpty();
  }

  private List<Object> results(Transformer transformer, byte[] bytes) throws Exception {
    SampleLoader loader = new SampleLoader(transformer);
    Class<?> type = loader.define(RandomClass.NAME, bytes);
    Class<?> node = loader.loadClass(Node.class.getName());
    recorder.heard.clear();
    List<Object> results = new ArrayList<>();
    for (int argument = 0; argument < 3; argument++) {
      results.add(SampleLoader.call(type, "run", argument));
    }
    List<?> made = (List<?>) node.getField("MADE").get(null);
    for (Object object : made) {
      results.add(node.getField("value").get(object));
      results.add(node.getField("wide").get(object));
      assertThat(recorder.timesHeard(object)).isEqualTo(transformer == null ? 0 : 1);
    }
    return results;
  }

  @Test
  void aCopyThatAFrameDisownsIsNotUsed() throws Exception {
    ClassWriter writer = new ClassWriter(0);
    writer.visit(V17, ACC_PUBLIC, "Odd", null, "java/lang/Object", null);
    MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "run", "()V", null, null);
    Label creation = new Label();
    code.visitLabel(creation);
    code.visitTypeInsn(NEW, "java/lang/Object");
    code.visitInsn(DUP);
    code.visitFrame(F_FULL, 0, new Object[0], 2, new Object[] {TOP, creation});
    code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(RETURN);
    code.visitMaxs(2, 0);
    SampleLoader loader = new SampleLoader(SampleLoader.transformer(recorder));
    SampleLoader.call(loader.define("Odd", writer.toByteArray()), "run");
    assertThat(recorder.heard).hasSize(1);
  }
}
