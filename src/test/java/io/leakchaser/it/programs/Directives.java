package io.leakchaser.it.programs;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Prints what the JVM's compiler directives match, other than the default one. */
public final class Directives {
  private Directives() {}

  public static void main(String[] arguments) throws JMException {
    Object directives =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "compilerDirectivesPrint",
                null,
                null);
    Pattern.compile("[\\w/]+\\*\\.\\*")
        .matcher(directives.toString())
        .results()
        .map(MatchResult::group)
        .sorted()
        .forEach(System.out::println);
    File temporary = new File(System.getProperty("java.io.tmpdir"));
    System.out.println(
        "files left: " + temporary.list((folder, name) -> name.endsWith(".json")).length);
  }
}
