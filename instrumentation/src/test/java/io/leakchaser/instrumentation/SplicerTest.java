package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.NOP;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;

/** ASM is the oracle: without the instructions that were added, it must read the same class. */
class SplicerTest {
  private final Random random = new Random(1);

  @Test
  void jumpsHandlersFramesLinesAndVariablesOfGeneratedCodeMoveWithIt() {
    for (int seed = 0; seed < 300; seed++) {
      assertSameApartFromSplices(new RandomClass(seed).generate(), "seed " + seed);
    }
  }

  @Test
  void soDoThoseOfTheJdk() throws IOException {
    Path folder = FileSystems.getFileSystem(URI.create("jrt:/")).getPath("/modules/java.base/java");
    try (Stream<Path> files = Files.walk(folder)) {
      List<Path> classes =
          files.filter(file -> file.toString().endsWith(".class")).sorted().toList();
      assertThat(classes).hasSizeGreaterThan(2_000);
      for (Path file : classes) {
        assertSameApartFromSplices(Files.readAllBytes(file), file.toString());
      }
    }
  }

  private void assertSameApartFromSplices(byte[] bytes, String name) {
    ClassFile file = new ClassFile(bytes, false);
    Splicer splicer = new Splicer(file);
    int added = 0;
    for (ClassFile.Method method : file.methods) {
      if (method.length() > 0 && method.length() < 10_000) {
        Splices splices = splicer.begin(method);
        added += addNops(splices.atEntry());
        int end = method.code() + method.length();
        for (int at = method.code();
            at < end;
            at = Instructions.next(file.reader, method.code(), at)) {
          added += random.nextInt(4) == 0 ? addNops(splices.before(at)) : 0;
          added += random.nextInt(4) == 0 ? addNops(splices.after(at)) : 0;
        }
        splicer.write(splices);
      }
    }
    WithoutNops before = new WithoutNops(bytes);
    WithoutNops after = new WithoutNops(splicer.finish());
    assertThat(after.writer.toByteArray()).as(name).isEqualTo(before.writer.toByteArray());
    assertThat(after.nops - before.nops).as(name).isEqualTo(added);
  }

  private int addNops(Splices.Snippet snippet) {
    int nops = random.nextInt(6);
    for (int i = 0; i < nops; i++) {
      snippet.add(NOP);
    }
    return nops;
  }

  private static final class WithoutNops extends ClassVisitor {
    final ClassWriter writer = new ClassWriter(0);
    int nops;

    WithoutNops(byte[] bytes) {
      super(ASM9);
      cv = writer;
      new ClassReader(bytes).accept(this, 0);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      return new MethodVisitor(
          ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
        @Override
        public void visitInsn(int opcode) {
          if (opcode == NOP) {
            nops++;
          } else {
            super.visitInsn(opcode);
          }
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
          super.visitMaxs(0, maxLocals);
        }
      };
    }
  }
}
