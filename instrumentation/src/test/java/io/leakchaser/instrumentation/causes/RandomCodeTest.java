package io.leakchaser.instrumentation.causes;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.instrumentation.causes.counters.CounterTransformer;
import io.leakchaser.instrumentation.causes.counters.Counts;
import io.leakchaser.instrumentation.causes.program.ClassSource;
import io.leakchaser.instrumentation.causes.program.ListedClasses;
import io.leakchaser.instrumentation.causes.reading.CodeReader;
import io.leakchaser.instrumentation.causes.reading.ContainerCode;
import io.leakchaser.instrumentation.causes.reading.Countable;
import io.leakchaser.tracker.code.Diagnosis;
import io.leakchaser.tracker.code.HolderPath;
import io.leakchaser.tracker.explain.Cause;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** Seeded properties of the reader and the counters, on generated code and on other compilers'. */
class RandomCodeTest {
  private static final int PROGRAMS = 40;
  private static final Duration PATIENCE = Duration.ofHours(1);
  private static final Map<String, String> SOURCES = new HashMap<>();
  private static final Map<String, byte[]> COMPILED = new HashMap<>();

  /** Has some class files of its own, which it defines rather than asking its parent. */
  private static final class FileLoader extends ClassLoader {
    private final Map<String, byte[]> files;

    FileLoader(Map<String, byte[]> files) {
      super(RandomCodeTest.class.getClassLoader());
      this.files = files;
    }

    @Override
    public InputStream getResourceAsStream(String name) {
      byte[] file = files.get(name.substring(0, name.length() - ".class".length()));
      return file == null ? super.getResourceAsStream(name) : new ByteArrayInputStream(file);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      byte[] file = files.get(name.replace('.', '/'));
      Class<?> loaded = findLoadedClass(name);
      if (file == null || loaded != null) {
        return loaded != null ? loaded : super.loadClass(name, resolve);
      }
      return defineClass(name, file, 0, file.length);
    }
  }

  /** As in a dump whose numbers cannot be read. */
  private record NamedPath(List<Link> links) implements HolderPath {
    NamedPath(String owner, String field, String container) {
      this(List.of(new Link(null, null, owner), new Link(owner, field, container)));
    }

    @Override
    public int holder() {
      return 1;
    }

    @Override
    public long entries() {
      return -1;
    }

    @Override
    public Number number(int link, List<String> fields) {
      return null;
    }

    @Override
    public Number staticNumber(String className, List<String> fields) {
      return null;
    }
  }

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      RandomSource source = new RandomSource(seed * 7919L);
      SOURCES.put("Removing" + seed, source.removing("Removing" + seed));
      SOURCES.put("Reading" + seed, source.reading("Reading" + seed));
      SOURCES.put("Tangled" + seed, source.tangled("Tangled" + seed));
    }
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", folder.toString()));
    for (Map.Entry<String, String> source : SOURCES.entrySet()) {
      arguments.add(
          Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue())
              .toString());
    }
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, errors, errors, arguments.toArray(String[]::new)))
        .as("%s", errors)
        .isZero();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        COMPILED.put(file.getFileName().toString().replace(".class", ""), Files.readAllBytes(file));
      }
    }
  }

  @Test
  void aRemovalIsNeverOverlookedHoweverTheMapGetsThere() {
    int found = 0;
    for (int seed = 0; seed < PROGRAMS; seed++) {
      String name = "Removing" + seed;
      Cause cause = read(name, filesOf(name)).cause();
      assertThat(cause.pattern()).as(SOURCES.get(name)).isEqualTo(Cause.UNKNOWN);
      found += cause.remove().size();
    }
    assertThat(found).as("those that were followed to the end").isGreaterThan(PROGRAMS / 4);
  }

  @Test
  void aMapThatIsOnlyReadHasNoRemovalWithOrWithoutDebuggingInformation() {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      String name = "Reading" + seed;
      Map<String, byte[]> files = filesOf(name);
      boolean isStripped = seed % 2 == 0;
      files.replaceAll((type, file) -> isStripped ? stripped(file) : file);
      Cause cause = read(name, files).cause();
      assertThat(cause.pattern()).as(SOURCES.get(name)).isEqualTo(Cause.NO_REMOVAL);
      assertThat(cause.at())
          .isEqualTo(
              name + ".applyAsInt(" + (isStripped ? "Unknown Source" : name + ".java:19") + ")");
    }
  }

  @Test
  void aClassFileThatIsCutShortOrMissingGivesAnUnknownCause() {
    Random random = new Random(1);
    for (int seed = 0; seed < PROGRAMS; seed++) {
      String name = "Reading" + seed;
      Map<String, byte[]> files = filesOf(name);
      String victim = seed % 2 == 0 ? name : name + "$Box";
      byte[] file = files.remove(victim);
      if (seed % 3 > 0) {
        files.put(victim, Arrays.copyOf(file, random.nextInt(file.length / 8)));
      }
      assertThat(CauseRules.fromCode(readOrThrow(name, files)).pattern())
          .as(name)
          .isEqualTo(Cause.UNKNOWN);
    }
  }

  @Test
  void damagedCodeNeverMakesTheReaderThrow() {
    Random random = new Random(2);
    for (int round = 0; round < 4 * PROGRAMS; round++) {
      String name = "Tangled" + round % PROGRAMS;
      Map<String, byte[]> files = filesOf(name);
      byte[] file = files.get(name).clone();
      file[random.nextInt(file.length)] ^= (byte) (1 << random.nextInt(7));
      files.put(name, file);
      assertThat(read(name, files).cause().pattern()).isIn(Cause.UNKNOWN, Cause.NO_REMOVAL);
    }
  }

  @Test
  void countedCodeBehavesAsBeforeAndItsCountsAddUp() throws Exception {
    for (int seed = 0; seed < PROGRAMS; seed++) {
      String name = "Tangled" + seed;
      Map<String, byte[]> files = filesOf(name);
      files.replaceAll((type, file) -> name.endsWith("0") ? stripped(file) : file);
      List<Object> expected = results(instantiate(name, files));
      ContainerCode reading = readOrThrow(name, files);
      List<Countable> counters = reading.counters(reading.ways());
      // The counters' numbers are taken before the class that they go in can be made.
      int first = new Counts(List.of(), List.of(), null).first;
      CounterTransformer transformer =
          new CounterTransformer(counters, first, (type, loader) -> true);
      files.replaceAll(transformer::rewrite);
      IntUnaryOperator counted = instantiate(name, files);
      ReflectedPath path = new ReflectedPath(counted);
      Counts counts = new Counts(counters, List.of(counted, path.target(1)), path.target(1));
      counts.start(path::entries);

      assertThat(results(counted)).as(SOURCES.get(name)).isEqualTo(expected);
      counts.setOpen(false);
      assertThat(transformer.misplaced()).isEmpty();
      var seen = counts.observe(path::entries, Set.of());
      long added = Balance.entries(reading.adds(), seen);
      long removed =
          Balance.entries(
              reading.removals().stream().map(ContainerCode.Removal::operation).toList(), seen);
      assertThat(added).isPositive();
      assertThat(added - removed).as(SOURCES.get(name)).isEqualTo(path.entries());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kotlin.Unit",
        "scala.Option",
        "groovy.lang.Closure",
        "org.apache.commons.collections.Bag"
      })
  void otherCompilersCodeIsReadAndPassesTheVerifierWithCounters(String member) throws Exception {
    Map<String, byte[]> library = jarOf(member);
    List<NamedPath> paths = containersIn(library);
    Collections.shuffle(paths, new Random(3));
    Map<String, byte[]> rewritten = new HashMap<>(library);
    List<String> counted = new ArrayList<>();
    for (NamedPath path : paths.subList(0, Math.min(12, paths.size()))) {
      String owner = path.links.get(0).target().replace('.', '/');
      ClassSource classes =
          new ListedClasses(
              new FileLoader(library),
              library.keySet().stream().filter(type -> type.startsWith(owner)).toList());
      ContainerCode reading = CodeReader.read(path, classes, PATIENCE);
      List<Countable> counters = reading.counters(reading.ways());
      CounterTransformer transformer = new CounterTransformer(counters, 0, (type, loader) -> true);
      for (String type :
          counters.stream()
              .map(each -> each.spot().method().owner())
              .distinct()
              .filter(library::containsKey)
              .toList()) {
        rewritten.put(type, transformer.rewrite(type, rewritten.get(type)));
        counted.add(type);
      }
      assertThat(transformer.misplaced()).isEmpty();
    }

    assertThat(counted).isNotEmpty();
    FileLoader loader = new FileLoader(rewritten);
    for (String type : counted) {
      // Reflection links a class, and so verifies it, without initialising it.
      assertThat(loader.loadClass(type.replace('/', '.')).getDeclaredConstructors()).isNotNull();
    }
  }

  private static List<NamedPath> containersIn(Map<String, byte[]> library) {
    Map<String, String> containers =
        Map.of(
            "Ljava/util/Map;", "java.util.HashMap",
            "Ljava/util/HashMap;", "java.util.HashMap",
            "Ljava/util/List;", "java.util.ArrayList",
            "Ljava/util/ArrayList;", "java.util.ArrayList",
            "Ljava/util/HashSet;", "java.util.HashSet",
            "Lscala/collection/mutable/Map;", "scala.collection.mutable.HashMap",
            "Lscala/collection/mutable/HashSet;", "scala.collection.mutable.HashSet",
            "Lscala/collection/mutable/Queue;", "scala.collection.mutable.Queue");
    List<NamedPath> paths = new ArrayList<>();
    library.forEach(
        (type, file) -> {
          ClassNode outline = new ClassNode();
          new ClassReader(file).accept(outline, ClassReader.SKIP_CODE);
          outline.fields.stream()
              .filter(field -> containers.containsKey(field.desc))
              .forEach(
                  field ->
                      paths.add(
                          new NamedPath(
                              type.replace('/', '.'), field.name, containers.get(field.desc))));
        });
    return paths;
  }

  private static Map<String, byte[]> jarOf(String member) throws Exception {
    Map<String, byte[]> files = new TreeMap<>();
    try (JarFile jar =
        new JarFile(
            new File(
                Class.forName(member)
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()))) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class") && !entry.getName().contains("-")) {
          files.put(
              entry.getName().replaceFirst("\\.class$", ""),
              jar.getInputStream(entry).readAllBytes());
        }
      }
    }
    return files;
  }

  private static List<Object> results(IntUnaryOperator program) {
    List<Object> results = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      try {
        results.add(program.applyAsInt(i));
      } catch (RuntimeException e) {
        results.add(e.getClass() + " at " + e.getStackTrace()[0].getLineNumber());
      }
      results.add(program.toString());
    }
    return results;
  }

  private static IntUnaryOperator instantiate(String name, Map<String, byte[]> files)
      throws Exception {
    return (IntUnaryOperator) new FileLoader(files).loadClass(name).getConstructor().newInstance();
  }

  private static Map<String, byte[]> filesOf(String name) {
    return new HashMap<>(
        Map.of(name, COMPILED.get(name), name + "$Box", COMPILED.get(name + "$Box")));
  }

  private static byte[] stripped(byte[] file) {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(file).accept(writer, ClassReader.SKIP_DEBUG);
    return writer.toByteArray();
  }

  private static Diagnosis read(String name, Map<String, byte[]> files) {
    return new ClassPathReader(new FileLoader(files), List.of(name, name + "$Box"))
        .read(new NamedPath(name, "held", "java.util.HashMap"), PATIENCE);
  }

  private static ContainerCode readOrThrow(String name, Map<String, byte[]> files) {
    ClassSource classes = new ListedClasses(new FileLoader(files), List.of(name, name + "$Box"));
    return CodeReader.read(new NamedPath(name, "held", "java.util.HashMap"), classes, PATIENCE);
  }
}
