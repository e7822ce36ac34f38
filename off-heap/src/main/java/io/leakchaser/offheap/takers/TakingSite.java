package io.leakchaser.offheap.takers;

import io.leakchaser.tracker.graph.StableNames;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A native library and a Java stack that took from a pool, and the taker that they belong to. */
final class TakingSite {
  private static final Pattern HOOK = Pattern.compile("java\\.lang\\.LeakChaser");
  private static final Pattern JDK = Pattern.compile("(javax?|jdk|sun|com\\.sun)\\.");
  private static final Pattern AGENT =
      Pattern.compile("io\\.leakchaser\\.(agent|tracker|instrumentation|offheap|shaded)\\.");

  /** Netty's buffers, and its utilities, under any prefix. */
  private static final Pattern NETTY_INSIDE = Pattern.compile(".*netty\\d?\\.(buffer|util)\\.");

  /** What takes a block that is counted as direct memory. */
  private static final Pattern DIRECT_MEMORY =
      Pattern.compile("java\\.nio\\.DirectByteBuffer\\.<init>|.*netty\\d?\\.util\\.internal\\.");

  /** The packages of one project: org.rocksdb, or com.github.someone. */
  private static final Pattern PROJECT =
      Pattern.compile("((com|io)\\.github\\.\\w+|\\w+\\.[a-z]\\w*|[^.]*)\\.");

  /** What makes the name of a library that was unpacked from a jar unique. */
  private static final Pattern UNIQUE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-?|[-_.]?\\d{5,}");

  private final @Nullable String library;
  private final List<String> stack;
  private final String key;
  private final boolean isAgents;
  private final boolean isDirectMemory;

  private TakingSite(@Nullable String library, List<String> stack) {
    this.library = library;
    this.stack = stack;
    int caller = skip(JDK, 0);
    key =
        stack.isEmpty()
            ? Objects.toString(library, "unknown")
            : StableNames.method(stack.get(taker(caller)));
    isAgents = caller < stack.size() && matches(AGENT, stack.get(caller));
    isDirectMemory = stack.stream().limit(caller + 1L).anyMatch(f -> matches(DIRECT_MEMORY, f));
  }

  /** The text has a line for the library, and one for each frame. */
  static TakingSite parse(String text) {
    List<String> lines = List.of(text.split("\n", -1));
    String library = UNIQUE.matcher(lines.get(0)).replaceAll("");
    return new TakingSite(
        library.isEmpty() ? null : library,
        lines.stream().skip(1).dropWhile(frame -> matches(HOOK, frame)).toList());
  }

  /**
   * One object of a library takes in several of its methods, so the taker is the library's caller.
   * For the JDK's own native methods that is the first frame beyond the JDK.
   */
  private int taker(int beyondJdk) {
    if (beyondJdk == stack.size()) {
      return 0;
    }
    int caller = beyondJdk;
    if (matches(NETTY_INSIDE, stack.get(caller))) {
      caller = skip(NETTY_INSIDE, caller);
    } else if (caller == 0) {
      Matcher project = PROJECT.matcher(stack.get(0));
      caller = project.lookingAt() ? skip(Pattern.compile(Pattern.quote(project.group())), 0) : 0;
    }
    return caller < stack.size() ? caller : beyondJdk;
  }

  /** The first frame from this one on that is neither one of these nor the JDK's. */
  private int skip(Pattern frames, int from) {
    int index = from;
    while (index < stack.size()
        && (matches(frames, stack.get(index)) || matches(JDK, stack.get(index)))) {
      index++;
    }
    return index;
  }

  private static boolean matches(Pattern start, String frame) {
    return start.matcher(frame).lookingAt();
  }

  @Nullable String library() {
    return library;
  }

  List<String> stack() {
    return stack;
  }

  String key() {
    return key;
  }

  boolean isAgents() {
    return isAgents;
  }

  boolean isDirectMemory() {
    return isDirectMemory;
  }
}
