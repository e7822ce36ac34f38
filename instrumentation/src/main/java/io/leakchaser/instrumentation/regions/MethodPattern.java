package io.leakchaser.instrumentation.regions;

import java.util.ArrayList;
import java.util.List;

/**
 * Methods by name, as in {@code com.acme.Api#handle}. A {@code *} matches any run of characters,
 * dots included, and a dot matches the {@code $} of a nested class.
 */
public record MethodPattern(String className, String methodName) {
  /** Also takes {@code Class.method}, {@code Class::method}, a trailing {@code ()} and spaces. */
  public static MethodPattern parse(String text) {
    String rest = text.replace("::", "#");
    int parenthesis = rest.indexOf('(');
    if (parenthesis >= 0) {
      if (!rest.substring(parenthesis + 1).strip().equals(")")) {
        throw invalid(text, "leave out the parameters, as every overload matches");
      }
      rest = rest.substring(0, parenthesis);
    }
    boolean dotted = rest.indexOf('#') < 0;
    int separator = rest.lastIndexOf(dotted ? '.' : '#');
    if (separator < 0) {
      throw invalid(text, "it needs both a class and a method");
    }
    List<String> parts = new ArrayList<>();
    for (String part : rest.substring(0, separator).split("\\.", -1)) {
      parts.add(name(text, part, "class"));
    }
    String method = name(text, rest.substring(separator + 1), "method");
    if (dotted
        && Character.isUpperCase(method.charAt(0))
        && Character.isLowerCase(parts.get(parts.size() - 1).charAt(0))) {
      throw invalid(text, "it names a class but no method");
    }
    return new MethodPattern(String.join(".", parts), method);
  }

  private static String name(String text, String part, String role) {
    String name = part.strip();
    if (name.isEmpty()) {
      throw invalid(text, "a part of the " + role + " name is missing");
    }
    for (int i = 0; i < name.length(); i = name.offsetByCodePoints(i, 1)) {
      int c = name.codePointAt(i);
      // Kotlin puts a hyphen in the names of methods that take a value class.
      if (!Character.isJavaIdentifierPart(c) && c != '*' && c != '-') {
        throw invalid(text, "a " + role + " name cannot contain '" + Character.toString(c) + "'");
      }
    }
    return name;
  }

  private static IllegalArgumentException invalid(String text, String reason) {
    return new IllegalArgumentException(
        "'" + text.strip() + "' is not a method pattern like com.acme.Api#handle: " + reason);
  }

  boolean matchesClass(String internalName) {
    return matches(className, internalName);
  }

  boolean matchesMethod(String name) {
    return matches(methodName, name);
  }

  private static boolean matches(String pattern, String name) {
    int p = 0;
    int n = 0;
    int star = -1;
    int afterStar = 0;
    while (n < name.length()) {
      if (p < pattern.length() && pattern.charAt(p) == '*') {
        star = p++;
        afterStar = n;
      } else if (p < pattern.length() && matches(pattern.charAt(p), name.charAt(n))) {
        p++;
        n++;
      } else if (star >= 0) {
        p = star + 1;
        n = ++afterStar;
      } else {
        return false;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == '*') {
      p++;
    }
    return p == pattern.length();
  }

  private static boolean matches(char wanted, char found) {
    return wanted == found || (wanted == '.' && (found == '/' || found == '$'));
  }

  @Override
  public String toString() {
    return className + "#" + methodName;
  }
}
