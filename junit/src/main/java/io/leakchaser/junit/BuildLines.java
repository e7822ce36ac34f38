package io.leakchaser.junit;

/** What to add to a build whose test JVM accepts no attach. */
final class BuildLines {
  private BuildLines() {}

  static String text() {
    return """
        Start the test JVM with the agent.

        Maven:
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions><execution><goals><goal>properties</goal></goals></execution></executions>
          </plugin>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <version>3.6.1</version>
            <configuration>
              <argLine>"-javaagent:${io.leakchaser:leakchaser-agent:jar}=exitCheck=off"</argLine>
            </configuration>
          </plugin>

        Gradle (Kotlin):
          tasks.test {
            val agent = classpath.filter { it.name.startsWith("leakchaser-agent") }
            jvmArgumentProviders.add { listOf("-javaagent:${agent.singleFile}=exitCheck=off") }
          }

        Elsewhere: -javaagent:/path/to/leakchaser-agent.jar""";
  }
}
