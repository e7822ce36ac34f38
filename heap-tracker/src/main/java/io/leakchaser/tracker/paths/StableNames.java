package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapField;

/** Names that are the same in every run. */
public final class StableNames {
  private StableNames() {}

  /** Cuts off the numbers and addresses in the names of generated classes. */
  public static String stable(String className) {
    return className
        .replaceAll("\\$\\$Lambda[^\\[]*", "\\$\\$Lambda")
        .replaceAll("[/+]0x\\p{XDigit}+", "")
        .replaceAll("(jdk\\.proxy\\d+\\.)?\\$Proxy\\d+", "\\$Proxy")
        .replaceAll("(\\$\\$\\w+\\$\\$|\\$(ByteBuddy|MockitoMock|HibernateProxy)\\$)\\w+", "$1");
  }

  public static String of(HeapField field) {
    return stable(field.declarer().name()) + "." + field.name();
  }

  /** The class and method of a stack frame, with no line and no lambda's number. */
  public static String method(String frame) {
    int open = frame.indexOf('(');
    String method = open < 0 ? frame : frame.substring(0, open);
    int dot = Math.max(0, method.lastIndexOf('.'));
    return stable(method.substring(0, dot))
        + method.substring(dot).replaceAll("lambda\\$(.+)\\$\\d+$", "$1");
  }
}
