package io.leakchaser.instrumentation.causes;

import io.leakchaser.instrumentation.causes.program.ListedClasses;
import io.leakchaser.instrumentation.causes.reading.CodeReader;
import io.leakchaser.instrumentation.causes.reading.ContainerCode;
import io.leakchaser.tracker.code.Diagnosis;
import io.leakchaser.tracker.code.DumpCode;
import io.leakchaser.tracker.code.HolderPath;
import java.time.Duration;
import java.util.Collection;

/** Reads a dumped program's code from its class path. */
public final class ClassPathReader implements DumpCode {
  private final ListedClasses classes;

  /**
   * @param classFiles gives the class files as resources; no class is loaded from it
   * @param loadedClasses the names of the classes in the dump
   */
  public ClassPathReader(ClassLoader classFiles, Collection<String> loadedClasses) {
    this.classes = new ListedClasses(classFiles, loadedClasses);
  }

  @Override
  public Diagnosis read(HolderPath path, Duration patience) {
    ContainerCode reading = CodeReader.readOrGiveUp(path, classes, patience);
    return new Diagnosis(CauseRules.fromCode(reading), BoundRules.best(reading, path, null));
  }
}
