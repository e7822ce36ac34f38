package io.leakchaser.instrumentation.causes.program;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where class files come from. All names are internal ones, with slashes. */
public interface ClassSource {
  /** Null for a class that has no file, as a generated one. */
  byte @Nullable [] read(String name);

  Collection<String> loaded();

  /** The loaded classes that extend or implement a type, at any depth. */
  List<String> subtypesOf(String name);
}
