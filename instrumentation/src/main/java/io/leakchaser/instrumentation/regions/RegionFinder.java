package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;

import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.MethodEdit;
import io.leakchaser.instrumentation.core.Monitor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which methods are regions: by annotation, else by pattern, else as entry points. */
public final class RegionFinder {
  private static final class Rule {
    final MethodPattern pattern;
    final RegionSpec region;
    volatile boolean matched;

    Rule(MethodPattern pattern, RegionSpec region) {
      this.pattern = pattern;
      this.region = region;
    }

    /** A pattern that starts with a star is not meant for the JDK, which the agent runs on. */
    boolean names(String className, boolean jdk) {
      return !(jdk && pattern.className().startsWith("*")) && pattern.matchesClass(className);
    }
  }

  /** The last that matches wins, so that a share can be cut out of a transaction's wildcard. */
  private final List<Rule> rules = new ArrayList<>();

  private final Supertypes supertypes = new Supertypes();
  private final HandlerFinder handlers = new HandlerFinder(supertypes);
  private final boolean entryPoints;
  private final Monitor monitor;

  public RegionFinder(
      List<MethodPattern> transactions,
      List<MethodPattern> shares,
      boolean entryPoints,
      Monitor monitor) {
    this.entryPoints = entryPoints;
    this.monitor = monitor;
    for (MethodPattern pattern : transactions) {
      rules.add(new Rule(pattern, RegionSpec.INFER));
    }
    for (MethodPattern pattern : shares) {
      rules.add(new Rule(pattern, RegionSpec.SHARE));
    }
  }

  public List<MethodPattern> unmatched() {
    List<MethodPattern> unmatched = new ArrayList<>();
    for (Rule rule : rules) {
      if (!rule.matched) {
        unmatched.add(rule.pattern);
      }
    }
    return unmatched;
  }

  public boolean isNamedInJdk(String className) {
    for (Rule rule : rules) {
      if (rule.names(className, true)) {
        return true;
      }
    }
    return false;
  }

  public void addEdit(ClassFile file, @Nullable ClassLoader loader, List<MethodEdit> edits) {
    if (file.jdk && !isNamedInJdk(file.name)) {
      return;
    }
    // A proxy's overrides only pass the call on to the method that is a region already.
    ClassLoader inheritFrom = file.jdk || file.name.contains("CGLIB$$") ? null : loader;
    RegionAnnotations annotations = new RegionAnnotations(file).read();
    annotations.reportMisuse(monitor);
    BitSet handles = entryPoints ? handlers.in(file, loader) : new BitSet();
    IdentityHashMap<ClassFile.Method, RegionSpec> found = new IdentityHashMap<>();
    for (int i = 0; i < file.methods.size(); i++) {
      ClassFile.Method method = file.methods.get(i);
      if (method.length() == 0 || method.is(ACC_BRIDGE) || method.name().startsWith("<")) {
        continue;
      }
      RegionSpec region = method.is(ACC_SYNTHETIC) ? null : byPattern(file, method, inheritFrom);
      if (annotations.region(i) != null) {
        region = annotations.region(i);
      } else if (region == null && handles.get(i)) {
        region = RegionSpec.INFER;
      }
      if (region != null) {
        found.put(method, region);
      }
    }
    if (!found.isEmpty()) {
      edits.add(new RegionEdit(file, found));
    }
  }

  private @Nullable RegionSpec byPattern(
      ClassFile file, ClassFile.Method method, @Nullable ClassLoader loader) {
    RegionSpec region = null;
    for (Rule rule : rules) {
      if (rule.pattern.matchesMethod(method.name())
          && (rule.names(file.name, file.jdk) || overrides(rule.pattern, file, method, loader))) {
        rule.matched = true;
        region = rule.region;
      }
    }
    return region;
  }

  private boolean overrides(
      MethodPattern pattern,
      ClassFile file,
      ClassFile.Method method,
      @Nullable ClassLoader loader) {
    if (loader == null || method.is(ACC_STATIC | ACC_PRIVATE)) {
      return false;
    }
    for (String type : supertypes.of(file, loader)) {
      if (pattern.matchesClass(type) && supertypes.isOverridden(type, method, loader)) {
        return true;
      }
    }
    return false;
  }
}
