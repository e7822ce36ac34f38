package io.leakchaser.tracker.graph;

import java.util.List;

/** Names that are the same in every run. The first counts cannot wait for a regular expression. */
public final class StableNames {
  private static final String LAMBDA = "$$Lambda";
  private static final String PROXY = "$Proxy";
  private static final String PROXY_PACKAGE = "jdk.proxy";

  /** What follows one of these, or any word between two pairs of dollars, is a serial number. */
  private static final List<String> GENERATORS =
      List.of("$ByteBuddy$", "$MockitoMock$", "$HibernateProxy$");

  private StableNames() {}

  /** Cuts off the numbers and addresses in the names of generated classes. */
  public static String stable(String className) {
    int brackets = className.indexOf('[');
    if (brackets > 0) {
      return stable(className.substring(0, brackets)).concat(className.substring(brackets));
    }
    int lambda = className.indexOf(LAMBDA);
    if (lambda >= 0) {
      return className.substring(0, lambda + LAMBDA.length());
    }
    int address = Math.max(className.indexOf("/0x"), className.indexOf("+0x"));
    String name = address < 0 ? className : className.substring(0, address);
    return name.indexOf('$') < 0 ? name : withoutSerialNumber(withoutProxyNumber(name));
  }

  private static String withoutProxyNumber(String name) {
    int proxy = name.indexOf(PROXY);
    int digits = proxy + PROXY.length();
    int end = digits;
    while (proxy >= 0 && end < name.length() && Character.isDigit(name.charAt(end))) {
      end++;
    }
    return end == digits
        ? name
        : name.substring(name.startsWith(PROXY_PACKAGE) ? proxy : 0, digits) + name.substring(end);
  }

  private static String withoutSerialNumber(String name) {
    for (int at = name.indexOf('$'); at >= 0; at = name.indexOf('$', at + 1)) {
      int start = serialNumberAfter(name, at);
      if (start > 0) {
        name = name.substring(0, start) + name.substring(endOfWord(name, start));
        at = start - 1;
      }
    }
    return name;
  }

  private static int serialNumberAfter(String name, int dollar) {
    for (String generator : GENERATORS) {
      if (name.startsWith(generator, dollar)) {
        return dollar + generator.length();
      }
    }
    int end = name.startsWith("$$", dollar) ? endOfWord(name, dollar + 2) : dollar;
    return end > dollar + 2 && name.startsWith("$$", end) ? end + 2 : 0;
  }

  private static int endOfWord(String name, int start) {
    int end = start;
    while (end < name.length()
        && (name.charAt(end) == '_' || Character.isLetterOrDigit(name.charAt(end)))) {
      end++;
    }
    return end;
  }

  /** Drops each run of hexadecimal digits that has a decimal one: what tells like things apart. */
  public static String withoutNumbers(String name) {
    char[] kept = name.toCharArray();
    int length = 0;
    int run = 0;
    boolean isNumber = false;
    for (char c : kept) {
      boolean digit = c >= '0' && c <= '9';
      if (digit || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F')) {
        isNumber |= digit;
        kept[length++] = c;
      } else {
        length = isNumber ? run : length;
        kept[length++] = c;
        run = length;
        isNumber = false;
      }
    }
    length = isNumber ? run : length;
    return length == kept.length ? name : new String(kept, 0, length);
  }

  public static String of(HeapField field) {
    return field.declarer().stableName() + "." + field.name();
  }

  /** The class and method of a stack frame, with no line and no lambda's number. */
  public static String method(String frame) {
    int open = frame.indexOf('(');
    String method = open < 0 ? frame : frame.substring(0, open);
    int dot = Math.max(0, method.lastIndexOf('.'));
    String name = method.substring(dot);
    int number = name.lastIndexOf('$');
    boolean isLambda =
        name.startsWith(".lambda$")
            && number > ".lambda$".length()
            && withoutNumbers(name.substring(number)).equals("$");
    return stable(method.substring(0, dot))
        + (isLambda ? "." + name.substring(".lambda$".length(), number) : name);
  }
}
