package io.leakchaser.junit;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/** What tests need beyond the API: a transaction with a given name, and a check of it alone. */
interface Agent {
  String HOW_TO_ADD =
      """
      Add it to the test JVM.

      Maven: add io.leakchaser:leakchaser-agent as a test dependency, and these plugins:
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions><execution><goals><goal>properties</goal></goals></execution></executions>
        </plugin>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <configuration>
            <argLine>"-javaagent:${io.leakchaser:leakchaser-agent:jar}"</argLine>
          </configuration>
        </plugin>

      Gradle (Kotlin), with VERSION that of leakchaser-junit:
        val leakchaser by configurations.creating { isTransitive = false }
        dependencies { leakchaser("io.leakchaser:leakchaser-agent:VERSION") }
        tasks.test { jvmArgs("-javaagent:${leakchaser.singleFile}") }

      Elsewhere: -javaagent:/path/to/leakchaser-agent.jar""";

  ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(Agent.class);

  /** Returns the running agent, which is looked up once for each run of JUnit. */
  static Optional<Agent> in(ExtensionContext context) {
    return Optional.ofNullable(
        context
            .getRoot()
            .getStore(NAMESPACE)
            .getOrComputeIfAbsent(
                Agent.class, key -> LeakChaser.isActive() ? new HookAgent() : null, Agent.class));
  }

  /** Runs the work as a transaction, and returns the token for a check of it. */
  @Nullable Object run(String name, Mode mode, Executable work) throws Throwable;

  /** Judges what the token's thread made under its name or, given null, the whole program. */
  Verdict check(@Nullable Object token);
}
