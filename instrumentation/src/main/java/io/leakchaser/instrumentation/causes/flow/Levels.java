package io.leakchaser.instrumentation.causes.flow;

import static org.objectweb.asm.Opcodes.ACC_STATIC;

import io.leakchaser.instrumentation.causes.program.MemberRef;
import io.leakchaser.instrumentation.causes.program.Program;
import io.leakchaser.tracker.code.HolderPath.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;

/**
 * The objects from a field down to a container, as code sees them: a map's table and nodes are left
 * out, and a collection that wraps another is one.
 */
public final class Levels {
  /** How code gets from a level to the next. */
  public enum Kind {
    OBJECT,
    ARRAY,
    /** A holder of one value, such as a ThreadLocal. */
    CELL,
    COLLECTION
  }

  /** One object. The field that refers to it is null if it is an element of the level before. */
  public record Level(int link, String type, Kind kind, @Nullable MemberRef field) {}

  private static final String THREAD_LOCAL = "java/lang/ThreadLocal";
  private static final List<String> CELLS =
      List.of(
          THREAD_LOCAL,
          "java/util/concurrent/atomic/AtomicReference",
          "java/lang/ref/Reference",
          "java/util/Optional",
          "/util/concurrent/FastThreadLocal");

  /** The ends of names, so that a shaded copy fits too. */
  private static final List<String> COLLECTIONS =
      List.of(
          "java/util/Collection",
          "java/util/Map",
          "java/util/Dictionary",
          "scala/collection/Iterable",
          "/collect/Multimap",
          "/collect/Table",
          "/cache/Cache");

  private final Program program;
  private final List<Link> links;
  private final int start;
  private final List<Level> levels = new ArrayList<>();
  private final List<Integer> wrapped = new ArrayList<>();

  public Levels(Program program, List<Link> links, int start) {
    this.program = program;
    this.links = links;
    this.start = start;
    for (int link = start; link < links.size(); ) {
      Kind kind = kindOf(type(link));
      boolean isElement = !levels.isEmpty() && container().kind != Kind.OBJECT;
      levels.add(new Level(link, type(link), kind, isElement ? null : fieldOf(link)));
      wrapped.clear();
      link = kind == Kind.OBJECT || kind == Kind.ARRAY ? link + 1 : skipInnards(link);
    }
  }

  /** Removing a thread-local drops all in it, so one just above the holder is part of the way. */
  public static Levels around(Program program, List<Link> links, int holder) {
    Levels own = new Levels(program, links, holder);
    for (int link = holder - 1; link >= 0; link--) {
      if (program.isSubtype(own.type(link), THREAD_LOCAL) && own.fieldOf(link) != null) {
        Levels longer = new Levels(program, links, link);
        return longer.levels.size() <= own.levels.size() + 3 ? longer : own;
      }
    }
    return own;
  }

  private int skipInnards(int outer) {
    int wrapper = kindOf(type(outer)) == Kind.COLLECTION ? outer : -1;
    for (int link = outer + 1; link < links.size(); link++) {
      if (kindOf(type(link)) == Kind.COLLECTION && wraps(wrapper, link)) {
        wrapper = link;
        wrapped.add(link);
      } else if (!isInnard(type(link))) {
        return link;
      }
    }
    return links.size();
  }

  /** In a field of its own, or in an array of shards. */
  private boolean wraps(int wrapper, int link) {
    if (wrapper < 0 || links.get(wrapper + 1).field() == null) {
      return false;
    }
    String between = type(wrapper + 1);
    return link == wrapper + 1
        || (link == wrapper + 2
            && between.startsWith("[")
            && !between.contains("java/lang/Object"));
  }

  private boolean isInnard(String type) {
    Kind kind = kindOf(type);
    String outermost = Program.outermost(type);
    return kind == Kind.ARRAY
        || (kind != Kind.COLLECTION
            && (program.isSubtype(type, "java/util/Map$Entry")
                || type.equals("java/util/concurrent/atomic/AtomicReferenceArray")
                || (!outermost.equals(type) && kindOf(outermost) != Kind.OBJECT)));
  }

  Kind kindOf(String type) {
    if (type.startsWith("[")) {
      return Kind.ARRAY;
    }
    List<String> lineage = program.lineage(type);
    if (lineage.stream().anyMatch(each -> COLLECTIONS.stream().anyMatch(each::endsWith))) {
      return Kind.COLLECTION;
    }
    return lineage.stream().anyMatch(each -> CELLS.stream().anyMatch(each::endsWith))
        ? Kind.CELL
        : Kind.OBJECT;
  }

  /** Null also for a field inside one of the JDK's collections, whose code is not read. */
  private @Nullable MemberRef fieldOf(int link) {
    String declarer = Objects.requireNonNullElse(links.get(link).declarer(), "").replace('.', '/');
    ClassNode outline = program.outline(declarer);
    if (outline == null || (Program.isJdk(declarer) && kindOf(declarer) != Kind.OBJECT)) {
      return null;
    }
    return outline.fields.stream()
        .filter(field -> field.name.equals(links.get(link).field()))
        .map(field -> new MemberRef(declarer, field.name, field.desc))
        .findFirst()
        .orElse(null);
  }

  public String type(int link) {
    return links.get(link).target().replace('.', '/');
  }

  /** The classes that declare the fields on the path, but for the JDK's. */
  public List<String> declarers() {
    return links.stream()
        .flatMap(link -> Stream.ofNullable(link.declarer()))
        .map(name -> name.replace('.', '/'))
        .filter(type -> !Program.isJdk(type))
        .toList();
  }

  public List<Level> all() {
    return levels;
  }

  public Level container() {
    return levels.get(levels.size() - 1);
  }

  /** The links to the collections that the container wraps, the outermost first. */
  public List<Integer> wrapped() {
    return wrapped;
  }

  /** The link to the innermost collection, which has the entries. */
  public int store() {
    return wrapped.isEmpty() ? container().link : wrapped.get(wrapped.size() - 1);
  }

  /** The same container, as the code of what wraps it sees it. */
  public Levels inside(int wrappedLink) {
    int link = type(wrappedLink - 1).startsWith("[") ? wrappedLink - 1 : wrappedLink;
    return new Levels(program, links, link);
  }

  public boolean isStatic() {
    MemberRef field = levels.get(0).field;
    return field != null && program.is(field, ACC_STATIC);
  }

  /** The first link to an object that belongs to this holder alone. */
  public int firstOwnLink() {
    return isStatic() ? start : Math.max(0, start - 1);
  }

  /**
   * The link to the object of this type that is nearest to the container, or -1. Above the holder,
   * the JDK's classes are too common to stand for one object.
   */
  public int linkTo(String type) {
    boolean isJdk = Program.isJdk(type);
    if (isJdk && (type.startsWith("java/lang/") || kindOf(type) != Kind.OBJECT)) {
      return -1;
    }
    for (int link = store(); link >= (isJdk ? firstOwnLink() : 0); link--) {
      if (program.isSubtype(type(link), type)) {
        return link;
      }
    }
    return -1;
  }
}
