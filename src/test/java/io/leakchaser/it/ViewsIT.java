package io.leakchaser.it;

import static io.leakchaser.it.programs.Inspected.MEGABYTE;
import static io.leakchaser.it.programs.Inspected.ROWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import io.leakchaser.it.programs.Dumped;
import io.leakchaser.it.programs.Dying;
import io.leakchaser.it.programs.Inspected;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The views that analyze adds when it is asked, on two dumps of a known heap. */
class ViewsIT {
  private static final String PROGRAM = Inspected.class.getName();
  private static final String ROW = Inspected.Row.class.getName();
  private static final String LINK = Inspected.Link.class.getName();
  private static final String PLUGIN = Dying.Plugin.class.getName();
  private static final long ARRAY_HEADER = 16;

  private record Output(List<Dump> dumps, Views views) {}

  private record Dump(String file, long liveObjects, long liveBytes) {}

  private record Views(
      List<Threads> threads,
      List<Line> histogram,
      List<Line> classes,
      List<Branch> tree,
      List<Line> loaders,
      List<Line> duplicates) {}

  private record Threads(long count, List<Branch> largest, List<Frame> frames) {}

  private record Frame(String at, long bytes) {}

  private record Sizes(long count, long bytes, long retainedBytes) {}

  private record Branch(String name, String field, long count, long bytes, List<Branch> branches) {}

  /** Has the fields of every view that goes by class. */
  private record Line(
      @SerializedName("class") String name,
      String asked,
      boolean guessed,
      Sizes now,
      Sizes earlier,
      long copies,
      @SerializedName(value = "holders", alternate = "pins") List<Branch> holders) {}

  private static Path friday;
  private static String json;
  private static List<Dump> dumps;
  private static Views views;

  @BeforeAll
  static void analyze() {
    Path folder =
        Jvm.running(Inspected.class).withoutAgent().flags("-XX:+UseSerialGC").run().folder();
    friday = folder.resolve("friday/heap.hprof");
    json =
        Cli.run(
                "analyze",
                folder.resolve("monday/heap.hprof"),
                friday,
                "--format=json",
                "--threads",
                "--histogram",
                "--tree",
                "--loaders",
                "--class= inspected.ROW ,Entity",
                "--class=Inspected$Lnik")
            .stdout();
    Output output = new Gson().fromJson(json, Output.class);
    dumps = output.dumps();
    views = output.views();
  }

  @Test
  void twoDumpsOfOneNameAreToldApart() {
    assertThat(dumps)
        .extracting(Dump::file)
        .containsExactly("monday/heap.hprof", "friday/heap.hprof");
  }

  @Test
  void likeThreadsAreOneGroupInWhichEachFrameRetainsWhatItsReturnWouldFree() {
    Threads workers = one(views.threads(), threads -> threads.count() == 3);

    assertThat(workers.largest())
        .extracting(Branch::name, thread -> thread.bytes() / MEGABYTE)
        .containsExactly(tuple("worker-2", 3L), tuple("worker-1", 2L), tuple("worker-0", 1L));
    assertThat(one(workers.frames(), frame -> frame.at().contains(".serve(")).bytes())
        .isEqualTo(6 * MEGABYTE + 3 * ARRAY_HEADER);
    assertThat(one(workers.frames(), frame -> frame.at().contains(".render(")).bytes())
        .isEqualTo(3 * (ROWS + ARRAY_HEADER));
  }

  @Test
  void theHistogramHasBothDumpsAndCountsNoObjectTwice() {
    long rows = 4 * ROWS + 10;

    assertThat(views.histogram().get(0).name()).isEqualTo("byte[]");
    assertThat(named(views.histogram(), ROW).now())
        .isEqualTo(new Sizes(rows, 16 * rows, 1_032 * rows));
    assertThat(named(views.histogram(), ROW).earlier()).isEqualTo(new Sizes(10, 160, 10_320));
    assertThat(named(views.histogram(), LINK).now().retainedBytes()).isEqualTo(16 * 50 * ROWS);
    assertThat(views.histogram().stream().mapToLong(line -> line.now().count()).sum())
        .isEqualTo(dumps.get(1).liveObjects());
  }

  @Test
  void aClassIsFoundByAnyFormOfItsNameOrElseTheNearest() {
    assertThat(views.classes())
        .extracting(Line::asked, Line::name, Line::guessed)
        .containsExactly(
            tuple("inspected.ROW", ROW, false),
            tuple("Entity", ROW, false),
            tuple("Inspected$Lnik", LINK, true));
  }

  @Test
  void thePathsOfAClassAreMergedWithoutContainersAndRepeatedLinks() {
    assertThat(views.classes().get(0).holders())
        .extracting(ViewsIT::trail, Branch::count)
        .containsExactly(
            tuple(PROGRAM + "$Table.rows < static " + PROGRAM + ".tables", 4L * ROWS),
            tuple("static " + PROGRAM + ".recent", 10L));
    assertThat(trail(views.classes().get(2).holders().get(0)))
        .isEqualTo(LINK + ".next < static " + PROGRAM + ".chain");
  }

  @Test
  void theTreeGroupsSiblingsAndChainsAndAddsUpToTheLiveHeap() {
    List<Branch> statics =
        one(views.tree(), top -> top.name().equals("class " + PROGRAM)).branches();

    assertThat(statics.get(0).field()).as("though running methods use it").isEqualTo("tables");
    assertThat(trail(statics.get(0)))
        .endsWith("$Table < java.util.ArrayList < java.lang.Object[] < " + ROW + " < byte[]");
    assertThat(statics.get(1))
        .isEqualTo(new Branch(LINK, "chain", 50 * ROWS, 16 * 50 * ROWS, List.of()));
    assertThat(views.tree().stream().mapToLong(Branch::bytes).sum())
        .isEqualTo(dumps.get(1).liveBytes());
  }

  @Test
  void loadersComeWithWhatPinsThemAndWhatTheyLoadedTwice() {
    Line loaders = named(views.loaders(), "java.net.URLClassLoader");

    assertThat(loaders.holders().get(0).count()).isEqualTo(3);
    assertThat(trail(loaders.holders().get(0)))
        .isEqualTo("class %s < an instance of %1$s < static %s.plugins".formatted(PLUGIN, PROGRAM));
    assertThat(named(views.duplicates(), PLUGIN).copies())
        .as("with that of the class path")
        .isEqualTo(4);
  }

  @Test
  void thePageHasEveryViewUnaskedAndNoneOfTheData() {
    assertThat(Cli.run("analyze", friday, "--format=html").stdout().replace("<wbr>", ""))
        .containsSubsequence(
            "id=\"tree", "id=\"histogram", "$Row.data", "id=\"threads", "id=\"loaders")
        .doesNotContain(Dumped.SECRET)
        .hasSizeLessThan(MEGABYTE);
    assertThat(json).doesNotContain(Dumped.SECRET);
  }

  @Test
  void aStoredReportKeepsItsViews() throws IOException {
    assertThat(
            Cli.run("report", Files.writeString(friday.resolveSibling("report.json"), json))
                .stdout())
        .contains(
            "Holders of " + LINK + ": the nearest to \"Inspected$Lnik\"",
            "3 threads like \"worker-2\"",
            "+4,000",
            PLUGIN + " by java.net.URLClassLoader");
  }

  @Test
  void aBlankNameIsRefused() {
    assertThat(Cli.run("analyze", friday, "--class", " ").stderr())
        .contains("--class needs the name");
  }

  /** The names down the largest branches. */
  private static String trail(Branch branch) {
    return branch.name()
        + (branch.branches().isEmpty() ? "" : " < " + trail(branch.branches().get(0)));
  }

  private static Line named(List<Line> lines, String name) {
    return one(lines, line -> line.name().equals(name));
  }

  private static <T> T one(List<T> all, Predicate<T> test) {
    return assertThat(all).filteredOn(test).singleElement().actual();
  }
}
