package io.leakchaser.it;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each module keeps to its own packages and uses only the layers below it. */
class LayersIT {
  private static final String API = "io.leakchaser";
  private static final String MODEL = "io.leakchaser.model";
  private static final String TRACKER = "io.leakchaser.tracker..";
  private static final String HOOK = "io.leakchaser.hook..";
  private static final String INSTRUMENTATION = "io.leakchaser.instrumentation..";
  private static final String OFF_HEAP = "io.leakchaser.offheap";
  private static final String GSON = "com.google.gson..";
  private static final String MUSTACHE = "com.samskivert.mustache..";
  private static final String ASM = "org.objectweb.asm..";

  private static final List<String> EVERYWHERE =
      List.of("java..", "javax..", "jdk..", "sun..", "com.sun..", "org.jspecify..");

  record Layer(String module, List<String> packages, List<String> mayUse) {}

  static Stream<Layer> layers() {
    return Stream.of(
        new Layer("api", List.of(API, MODEL), List.of()),
        new Layer("heap-tracker", List.of(TRACKER), List.of(API)),
        new Layer(
            "instrumentation",
            List.of(HOOK, INSTRUMENTATION),
            List.of(ASM, "io.leakchaser.tracker.code", "io.leakchaser.tracker.explain")),
        new Layer(
            "off-heap",
            List.of(OFF_HEAP + ".."),
            List.of(MODEL, TRACKER, HOOK, "io.leakchaser.instrumentation.core", ASM)),
        new Layer(
            "agent",
            List.of("io.leakchaser.agent.."),
            List.of(
                TRACKER,
                HOOK,
                INSTRUMENTATION,
                OFF_HEAP,
                OFF_HEAP + ".takers",
                GSON,
                MUSTACHE,
                "picocli..",
                "org.slf4j..")),
        new Layer("junit", List.of("io.leakchaser.junit.."), List.of(API, "org.junit..")),
        new Layer(
            "examples",
            List.of("io.leakchaser.examples.."),
            List.of(API, MODEL, "org.osgi..", "org.apache.felix..")));
  }

  @ParameterizedTest
  @MethodSource("layers")
  void aModuleUsesOnlyWhatItMay(Layer layer) {
    String[] allowed =
        Stream.of(layer.packages(), layer.mayUse(), EVERYWHERE)
            .flatMap(List::stream)
            .toArray(String[]::new);

    classes()
        .should()
        .resideInAnyPackage(layer.packages().toArray(String[]::new))
        .andShould()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(new ClassFileImporter().importPath(classesOf(layer.module())));
  }

  @Test
  void theHookUsesOnlyTheJdkAsItIsDefinedInsideIt() {
    classes()
        .that()
        .resideInAPackage(HOOK)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(HOOK, "java..", "org.jspecify..")
        .check(new ClassFileImporter().importPath(classesOf("instrumentation")));
  }

  @Test
  void eachKindOfRewritingUsesOnlyTheCore() {
    JavaClasses classes = new ClassFileImporter().importPath(classesOf("instrumentation"));
    slices()
        .matching("io.leakchaser.instrumentation.(*)")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAPackage("io.leakchaser.instrumentation.core"))
        .check(classes);
    noClasses()
        .that()
        .resideInAPackage("io.leakchaser.instrumentation.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.leakchaser.instrumentation")
        .check(classes);
  }

  @Test
  void theTrackersPackagesFollowTheFlow() {
    assertUses(
        "heap-tracker",
        "io.leakchaser.tracker.",
        Map.ofEntries(
            // What all rooms use
            entry("run", ""),
            entry("graph", ""),
            entry("pools", ""),
            entry("hprof", "graph"),
            entry("walk", "run graph"),
            entry("dominators", "graph"),
            entry("paths", "graph"),
            entry("bounds", "graph paths"),
            // The exact side
            entry("regions", "run"),
            entry("track", "run graph regions"),
            entry("offheap", "run graph regions track"),
            entry("suspect", "graph hprof paths regions track offheap"),
            entry("confirm", "run graph hprof walk paths regions track offheap suspect census"),
            // Growth
            entry("census", "graph paths bounds"),
            entry("watch", "run pools census"),
            entry("verdict", "run graph pools paths bounds census watch"),
            entry("explain", "run graph paths regions track offheap census verdict"),
            entry("code", "run graph walk paths bounds census watch explain"),
            entry("report", "run pools paths regions track offheap census watch verdict explain"),
            // What leads through the rooms
            entry(
                "check",
                "run graph pools walk paths bounds regions track offheap suspect confirm census watch verdict explain code report"),
            entry(
                "dumps",
                "run graph hprof paths bounds census watch verdict explain code report views"),
            entry("views", "graph hprof dominators paths report")));
  }

  @Test
  void theAgentsPackagesKeepToTheirJobs() {
    assertUses(
        "agent",
        "io.leakchaser.agent.",
        Map.of(
            "options",
            "",
            "remote",
            "",
            "report",
            "",
            "jvmti",
            "",
            "jvm",
            "options jvmti report",
            "monitoring",
            "report",
            "pools",
            "jvm",
            "tracking",
            "options jvm jvmti report",
            "checking",
            "options jvm pools tracking monitoring report",
            "cli",
            "options remote report"));
  }

  @Test
  void theNativeLibrarysFilesFormNoCycle() throws IOException {
    Map<String, Set<String>> uses = new HashMap<>();
    try (Stream<Path> files = Files.list(Project.ROOT.resolve("agent/src/main/c"))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString().replaceAll("\\.[ch]$", "");
        Pattern.compile("#include \"(\\w+)\\.h\"")
            .matcher(Files.readString(file))
            .results()
            .map(include -> include.group(1))
            .filter(used -> !used.equals(name))
            .forEach(uses.computeIfAbsent(name, key -> new HashSet<>())::add);
      }
    }
    assertThat(uses.get("sampler")).contains("pace");

    // What uses nothing that is left cannot be on a cycle.
    while (uses.values().removeIf(used -> Collections.disjoint(used, uses.keySet()))) {}

    assertThat(uses).isEmpty();
  }

  @Test
  void theAgentsRootPackageOnlyStartsAndConnectsItsParts() {
    assertThat(topLevelClassesOf("agent").filter(c -> c.getPackageName().equals(API + ".agent")))
        .extracting(JavaClass::getSimpleName)
        .containsExactlyInAnyOrder(
            "Premain", "AgentLoader", "Launcher", "RunningAgent", "OffHeapHost");
  }

  /** The API is left out, as its Report and Finding are views of the records of those names. */
  @Test
  void noTwoClassesShareAName() {
    assertThat(
            Stream.of("heap-tracker", "instrumentation", "off-heap", "agent", "junit")
                .flatMap(LayersIT::topLevelClassesOf)
                .map(JavaClass::getSimpleName))
        .doesNotHaveDuplicates();
  }

  /** Each package of the module must be a key, whose value lists the others that it may use. */
  private static void assertUses(String module, String prefix, Map<String, String> mayUse) {
    JavaClasses classes = new ClassFileImporter().importPath(classesOf(module));
    assertThat(classes.stream().map(JavaClass::getPackageName).filter(p -> p.startsWith(prefix)))
        .hasSameElementsAs(mayUse.keySet().stream().map(name -> prefix + name).toList());
    mayUse.forEach(
        (user, used) -> {
          List<String> allowed = List.of((user + " " + used).split(" "));
          noClasses()
              .that()
              .resideInAPackage(prefix + user)
              .should()
              .dependOnClassesThat()
              .resideInAnyPackage(
                  mayUse.keySet().stream()
                      .filter(name -> !allowed.contains(name))
                      .map(name -> prefix + name)
                      .toArray(String[]::new))
              .check(classes);
        });
  }

  @Test
  void onlyTheAgentsRootPackageUsesItself() {
    noClasses()
        .that()
        .resideInAPackage("io.leakchaser.agent.*..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.leakchaser.agent")
        .check(new ClassFileImporter().importPath(classesOf("agent")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"api", "heap-tracker", "instrumentation", "off-heap", "agent", "junit"})
  void packagesFormNoCycle(String module) {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .check(new ClassFileImporter().importPath(classesOf(module)));
  }

  private static Stream<JavaClass> topLevelClassesOf(String module) {
    return new ClassFileImporter()
        .importPath(classesOf(module)).stream()
            .filter(c -> c.isTopLevelClass() && !c.getSimpleName().equals("package-info"));
  }

  private static Path classesOf(String module) {
    return Project.ROOT.resolve(module + "/target/classes");
  }
}
