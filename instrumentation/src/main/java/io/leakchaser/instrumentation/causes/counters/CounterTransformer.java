package io.leakchaser.instrumentation.causes.counters;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.V1_6;

import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.reading.Countable;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.MethodNode;

/** Puts counters into classes, as other agents have left them. It changes method bodies only. */
public final class CounterTransformer implements ClassFileTransformer {
  private final Map<MemberRef, Map<Countable, Integer>> numbers = new HashMap<>();
  private final Set<String> classes = new HashSet<>();
  private final BiPredicate<String, @Nullable ClassLoader> isMeant;
  private final Set<Countable> misplaced = ConcurrentHashMap.newKeySet();

  /**
   * @param first the number of the first counter
   * @param isMeant tells a class from its namesakes in other loaders
   */
  public CounterTransformer(
      List<Countable> counters, int first, BiPredicate<String, @Nullable ClassLoader> isMeant) {
    this.isMeant = isMeant;
    for (int i = 0; i < counters.size(); i++) {
      MemberRef method = counters.get(i).spot().method();
      classes.add(method.owner());
      numbers
          .computeIfAbsent(method, unused -> new LinkedHashMap<>())
          .put(counters.get(i), first + i);
    }
  }

  /** Those that were left out of a class, as its code is not what its file has. */
  public Set<Countable> misplaced() {
    return misplaced;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    return name != null && classes.contains(name) && isMeant.test(name, loader)
        ? rewrite(name, bytes)
        : null;
  }

  /** Null if the class must stay as it is. */
  public byte @Nullable [] rewrite(String type, byte[] bytes) {
    Set<Countable> missing = new HashSet<>();
    numbers.forEach(
        (method, counters) ->
            missing.addAll(method.owner().equals(type) ? counters.keySet() : Set.of()));
    misplaced.addAll(missing);
    try {
      Set<Countable> placed = new HashSet<>();
      ClassReader reader = new ClassReader(bytes);
      ClassWriter writer = new ClassWriter(reader, 0);
      boolean hasFrames = reader.readUnsignedShort(6) >= V1_6;
      reader.accept(
          new ClassVisitor(ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
              MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
              Map<Countable, Integer> counters = numbers.get(new MemberRef(type, name, descriptor));
              if (counters == null) {
                return next;
              }
              return new MethodNode(ASM9, access, name, descriptor, signature, thrown) {
                @Override
                public void visitEnd() {
                  placed.addAll(new CounterWriter(this, hasFrames).write(counters));
                  accept(next);
                }
              };
            }
          },
          ClassReader.EXPAND_FRAMES);
      byte[] rewritten = writer.toByteArray();
      misplaced.removeAll(placed);
      return rewritten;
    } catch (RuntimeException tooLargeOrMalformed) {
      return null;
    }
  }
}
