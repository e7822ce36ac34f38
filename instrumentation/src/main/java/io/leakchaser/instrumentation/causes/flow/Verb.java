package io.leakchaser.instrumentation.causes.flow;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The table of what collections' methods do, by name: the JDK's, Scala's and common libraries'. */
enum Verb {
  ADD(
      "add addAll addFirst addLast addElement addIfAbsent addAllAbsent insertElementAt offer"
          + " offerFirst offerLast relaxedOffer push put putFirst putLast putAll putIfAbsent"
          + " computeIfAbsent transfer tryTransfer setProperty $plus$eq $plus$plus$eq addOne append"
          + " enqueue update getOrElseUpdate"),
  REMOVE(
      "remove removeElement removeFirstOccurrence removeLastOccurrence invalidate evict $minus$eq"
          + " subtractOne"),
  REMOVE_MATCHING("removeIf removeAll retainAll filterInPlace retain $minus$minus$eq"),
  REMOVE_NEXT(
      "poll pollFirst pollLast pollFirstEntry pollLastEntry relaxedPoll take takeFirst takeLast pop"
          + " removeFirst removeLast removeElementAt removeRange drainTo drain dequeue"),
  CLEAR("clear removeAllElements invalidateAll setSize"),
  COMPUTE("compute computeIfPresent merge"),
  /** An immutable collection gives a larger one. */
  WITH("plus plusAll updated appended incl $plus $plus$plus $colon$colon $colon$plus $plus$colon"),
  WITHOUT("minus minusAll removed excl filterNot tail drop dropWhile $minus $minus$minus"),
  LOOK_UP("get getIfPresent getOrDefault contains containsKey apply"),
  /** Gives an entry that was not asked for by its key. */
  PEEK(
      "next previous nextElement peek peekFirst peekLast element getFirst getLast first last"
          + " firstKey lastKey firstEntry lastEntry firstElement elementAt head getValue findFirst"
          + " findAny min max"),
  VIEW(
      "iterator listIterator descendingIterator values keySet entrySet navigableKeySet subList"
          + " headMap tailMap subMap headSet tailSet subSet descendingMap descendingSet reversed"
          + " sequencedKeySet sequencedValues sequencedEntrySet asMap"),
  READ(
      "stream parallelStream toArray elements keys toList collect sorted map copyOf asList list"
          + " enumeration"),
  SELECT("filter takeWhile limit skip distinct"),
  SIZE("size count mappingCount length estimatedSize"),
  IS_EMPTY("isEmpty"),
  /** Gives a cell, such as a ThreadLocal, another value. */
  SET("set lazySet getAndSet compareAndSet"),
  OTHER("");

  /** Methods that only look at an argument, whoever declares them. */
  static final List<String> ONLY_LOOKING =
      List.of(
          ("valueOf append equals toString hashCode identityHashCode isNull nonNull print println"
                  + " format log trace debug info warn error makeConcatWithConstants")
              .split(" "));

  private static final Map<String, Verb> BY_NAME = new HashMap<>();

  static {
    for (Verb verb : values()) {
      List.of(verb.names.split(" ")).forEach(name -> BY_NAME.put(name, verb));
    }
  }

  private final String names;

  Verb(String names) {
    this.names = names;
  }

  static Verb of(String method) {
    return BY_NAME.getOrDefault(method, OTHER);
  }
}
