package io.leakchaser.tracker.views;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.StableNames;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the classes that a user means by a name. */
record ClassSearch(
    List<HeapClass> classes,
    Histogram histogram,
    BiFunction<String, List<String>, String> nearest) {
  private static final int MOST_MATCHES = 5;

  /** A class for a name. It is guessed if none has that name. */
  record Match(String asked, boolean guessed, String className) {}

  List<Match> find(String typed) {
    String asked = typed.strip();
    List<String> named = named(StableNames.stable(asked.replaceFirst("\\.(class|java)$", "")));
    boolean guessed = named.isEmpty();
    return withInstances(guessed ? named(nearestTo(asked)) : named).stream()
        .map(name -> new Match(asked, guessed, name))
        .toList();
  }

  /** The class of just that name, or else all whose names end so in any letter case. */
  private List<String> named(String name) {
    List<String> exact = names(type -> type.stableName().equals(name));
    String end = plain(name);
    return exact.isEmpty() ? names(type -> plain(type.stableName()).endsWith(end)) : exact;
  }

  private static String plain(String name) {
    return "." + name.replace(" ", "").replace('$', '.').replace('/', '.').toLowerCase(Locale.ROOT);
  }

  /** Compares with as many parts of each name as were typed. Of equals, the largest class wins. */
  private String nearestTo(String asked) {
    String typed = plain(asked);
    long parts = typed.chars().filter(c -> c == '.').count();
    List<String> ends =
        names(type -> true).stream().map(name -> lastParts(plain(name), parts)).toList();
    return nearest.apply(typed, ends).substring(1);
  }

  private static String lastParts(String name, long parts) {
    int start = name.length();
    for (int i = 0; i < parts && start > 0; i++) {
      start = name.lastIndexOf('.', start - 1);
    }
    return name.substring(start);
  }

  /** Where the classes have no instance, as an abstract one, their subclasses stand in. */
  private List<String> withInstances(List<String> named) {
    List<String> own = named.stream().filter(this::hasInstances).toList();
    List<String> inherited =
        own.isEmpty()
            ? names(
                type ->
                    hasInstances(type.stableName()) && named.stream().anyMatch(type::isOrExtends))
            : own;
    return (inherited.isEmpty() ? named : inherited).stream().limit(MOST_MATCHES).toList();
  }

  private boolean hasInstances(String name) {
    return histogram.of(name).count() > 0;
  }

  /** The largest first. */
  private List<String> names(Predicate<HeapClass> test) {
    Stream<String> names = classes.stream().filter(test).map(HeapClass::stableName).distinct();
    return names.sorted(Comparator.comparingLong(name -> -histogram.of(name).bytes())).toList();
  }
}
