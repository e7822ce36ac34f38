package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.objectweb.asm.Opcodes.JSR;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.Instructions;
import io.leakchaser.instrumentation.probes.UseProbes;
import io.leakchaser.instrumentation.regions.MethodPattern;
import io.leakchaser.instrumentation.regions.RegionFinder;
import java.io.File;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real libraries, with hooks and use probes in every class and every method a transaction. */
class OtherCompilersTest {
  private static final String OLD_LIBRARY = "org.apache.commons.collections.FastArrayList";

  private final Recorder recorder = new Recorder();

  @ParameterizedTest
  @ValueSource(strings = {"kotlin.Unit", "scala.Option", "groovy.lang.Closure", OLD_LIBRARY})
  void everyClassPassesTheVerifier(String member) throws Exception {
    Set<String> names = classesBeside(member);
    Set<Class<?>> sound = link(names, null, new ArrayList<>());
    assertThat(sound.size()).isGreaterThan(names.size() * 9 / 10);

    UseProbes probes = new UseProbes();
    probes.replace(sound, List.of());
    RegionFinder regions =
        new RegionFinder(List.of(MethodPattern.parse("*#*")), List.of(), true, recorder);
    List<LinkageError> errors = new ArrayList<>();
    Set<Class<?>> rewritten = link(names, SampleLoader.hooking(regions, probes, recorder), errors);

    assertThat(errors).isEmpty();
    assertThat(rewritten).hasSameSizeAs(sound);
    assertThat(recorder.warnings).noneMatch(warning -> warning.startsWith("rewrite-failed"));
  }

  @Test
  void theOldLibraryHasSubroutines() throws Exception {
    int subroutines = 0;
    for (String name : classesBeside(OLD_LIBRARY)) {
      ClassFile file = new ClassFile(SampleLoader.bytesOf(name), false);
      for (ClassFile.Method method : file.methods) {
        for (int at = method.code();
            at < method.code() + method.length();
            at = Instructions.next(file.reader, method.code(), at)) {
          subroutines += file.reader.readByte(at) == JSR ? 1 : 0;
        }
      }
    }
    assertThat(subroutines).isPositive();
  }

  private static Set<Class<?>> link(
      Set<String> names, Transformer transformer, List<LinkageError> errors)
      throws ClassNotFoundException {
    SampleLoader loader = new SampleLoader(names::contains, transformer);
    Set<Class<?>> linked = new HashSet<>();
    for (String name : names) {
      try {
        // Reflection links a class, and so verifies it, without initialising it.
        Class<?> type = loader.loadClass(name);
        assertThat(type.getDeclaredConstructors()).isNotNull();
        linked.add(type);
      } catch (NoClassDefFoundError e) {
        // It needs an optional dependency.
      } catch (LinkageError e) {
        errors.add(e);
      }
    }
    return linked;
  }

  private static Set<String> classesBeside(String member) throws Exception {
    URL location = Class.forName(member).getProtectionDomain().getCodeSource().getLocation();
    try (JarFile jar = new JarFile(new File(location.toURI()))) {
      return new LinkedHashSet<>(
          jar.stream()
              .map(JarEntry::getName)
              .filter(name -> name.endsWith(".class") && !name.contains("-"))
              .map(name -> name.substring(0, name.length() - ".class".length()).replace('/', '.'))
              .toList());
    }
  }
}
