package io.leakchaser.instrumentation.causes.program;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The classes that a dump lists, with their files from a class path. */
public final class ListedClasses implements ClassSource {
  private final ClassLoader files;
  private final List<String> names;
  private final Map<String, List<String>> children = new HashMap<>();

  public ListedClasses(ClassLoader files, Collection<String> names) {
    this.files = files;
    this.names = names.stream().map(name -> name.replace('.', '/')).toList();
  }

  @Override
  public byte @Nullable [] read(String name) {
    try (InputStream in = files.getResourceAsStream(name + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException | RuntimeException e) {
      return null;
    }
  }

  @Override
  public Collection<String> loaded() {
    return names;
  }

  @Override
  public List<String> subtypesOf(String name) {
    if (children.isEmpty()) {
      for (String child : names) {
        for (String parent : Program.parentsIn(read(child))) {
          children.computeIfAbsent(parent, unused -> new ArrayList<>()).add(child);
        }
      }
    }
    Set<String> found = new TreeSet<>();
    collect(name, found);
    return List.copyOf(found);
  }

  private void collect(String parent, Set<String> found) {
    for (String child : children.getOrDefault(parent, List.of())) {
      if (found.add(child)) {
        collect(child, found);
      }
    }
  }
}
