package io.leakchaser.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.leakchaser.it.JsonReport.Finding;
import io.leakchaser.it.programs.Noted;
import io.leakchaser.it.programs.Reported;
import io.leakchaser.it.programs.Scenarios;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Turns what a program's scenarios say of themselves into one test for each. */
final class Expectations {
  /** How far an estimated count may be from the truth, in percent. */
  static final int COUNT_TOLERANCE = 10;

  private final JsonReport report;
  private final String kind;

  private Expectations(JsonReport report, String kind) {
    this.report = report;
    this.kind = kind;
  }

  /** Tests of a program whose findings are all of one kind. */
  static Stream<DynamicTest> of(Class<?> program, JsonReport report, String kind) {
    Expectations expectations = new Expectations(report, kind);
    List<Class<?>> scenarios = Scenarios.of(program);
    assertThat(scenarios).isNotEmpty();
    return Stream.concat(
        scenarios.stream().map(s -> dynamicTest(s.getSimpleName(), () -> expectations.verify(s))),
        Stream.of(dynamicTest("NothingElseIsReported", () -> expectations.verifyOnly(scenarios))));
  }

  private void verifyOnly(List<Class<?>> scenarios) {
    assertThat(report.findings())
        .filteredOn(f -> scenarios.stream().noneMatch(f::concerns))
        .isEmpty();
  }

  private void verify(Class<?> scenario) {
    List<Finding> findings = report.findingsOf(scenario);
    List<Field> holders =
        fields(scenario).filter(f -> f.isAnnotationPresent(Reported.class)).toList();
    Reported expected =
        (holders.isEmpty() ? scenario : holders.get(0)).getAnnotation(Reported.class);
    if (expected == null) {
      assertThat(findings).as(scenario.getSimpleName()).isEmpty();
      fields(scenario).filter(f -> f.isAnnotationPresent(Noted.class)).forEach(this::verifyNote);
      return;
    }
    assertThat(findings).as(scenario.getSimpleName()).hasSize(1);
    Finding finding = findings.get(0);
    String subject = scenario.getSimpleName() + ": " + finding;
    if (!holders.isEmpty()) {
      assertThat(finding.holder())
          .as("%s", subject)
          .isIn(holders.stream().map(Expectations::name).toList());
    } else if (!expected.holder().isEmpty()) {
      assertThat(finding.holder()).as("%s", subject).isEqualTo(expected.holder());
    }
    assertThat(finding.kind()).as("%s", subject).isEqualTo(kind);
    assertThat(finding.wasMadeIn(scenario)).as("stack of %s", subject).isTrue();
    assertThat(finding.path()).as("path of %s", subject).isNotEmpty();
    if (expected.type() != void.class) {
      assertThat(finding.className()).as("%s", subject).isEqualTo(expected.type().getTypeName());
    }
    if (!expected.transaction().isEmpty()) {
      assertThat(finding.transaction())
          .as("%s", subject)
          .isEqualTo(scenario.getName() + "#" + expected.transaction());
    }
    if (expected.count() > 0) {
      int tolerance = kind.equals("leak") ? COUNT_TOLERANCE : 0;
      assertThat(finding.count())
          .as("%s", subject)
          .isCloseTo(expected.count(), withinPercentage(tolerance));
    }
  }

  private void verifyNote(Field holder) {
    assertThat(report.notes())
        .filteredOn(note -> name(holder).equals(note.holder()))
        .as("notes held by %s among %s", name(holder), report.notes())
        .isNotEmpty()
        .allSatisfy(
            note ->
                assertThat(note.reason())
                    .isNotBlank()
                    .contains(holder.getAnnotation(Noted.class).value()));
  }

  private static Stream<Field> fields(Class<?> type) {
    return Stream.concat(
        Stream.of(type.getDeclaredFields()),
        Stream.of(type.getDeclaredClasses()).flatMap(Expectations::fields));
  }

  private static String name(Field field) {
    return field.getDeclaringClass().getName() + "." + field.getName();
  }
}
