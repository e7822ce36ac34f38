package io.leakchaser.junit;

import io.leakchaser.Mode;
import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Watches an existing suite for what piles up from test to test. Each test is an {@code INFER}
 * transaction, and one check runs after the last.
 *
 * <p>Register it with {@code @ExtendWith(LeakWatcher.class)}, or for every test with the
 * configuration parameters {@code junit.jupiter.extensions.autodetection.enabled=true} and {@code
 * junit.leakchaser.watch=true}. Findings go to standard error; with {@code
 * junit.leakchaser.failOnFindings=true}, which implies the second parameter, they also fail the
 * run, as does a check that is not complete.
 */
public final class LeakWatcher implements InvocationInterceptor {
  /** One name for all, since growth shows only over many transactions. */
  static final String TRANSACTION = "JUnit#test";

  /** For JUnit to call. */
  public LeakWatcher() {}

  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    if (AnnotationSupport.isAnnotated(call.getExecutable(), LeakTest.class)) {
      invocation.proceed();
    } else {
      watch(invocation, context);
    }
  }

  @Override
  public void interceptTestTemplateMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    watch(invocation, context);
  }

  @Override
  public void interceptDynamicTest(
      Invocation<Void> invocation, DynamicTestInvocationContext call, ExtensionContext context)
      throws Throwable {
    watch(invocation, context);
  }

  private static void watch(Invocation<Void> invocation, ExtensionContext context)
      throws Throwable {
    if (!WatcherSettings.isWanted(context)) {
      invocation.proceed();
      return;
    }
    Agent.Search search = Agent.in(context);
    context
        .getRoot()
        .getStore(Agent.NAMESPACE)
        .getOrComputeIfAbsent(
            FinalCheck.class,
            key -> new FinalCheck(search, WatcherSettings.failsOnFindings(context)));
    Agent agent = search.agent();
    if (agent != null) {
      agent.run(TRANSACTION, Mode.INFER, invocation::proceed);
    } else {
      invocation.proceed();
    }
  }

  /** JUnit closes it after the last test: by the one interface before 5.13, by the other since. */
  @SuppressWarnings("deprecation")
  private record FinalCheck(Agent.Search search, boolean fails)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() {
      Agent agent = fails ? search.require(WatcherSettings.FAIL_ON_FINDINGS) : search.agent();
      if (agent == null) {
        System.err.println(
            "LeakChaser: the tests were not watched, as the agent " + search.obstacle());
        return;
      }
      // The agent prints the report.
      TestOutcome verdict = agent.check();
      if (fails) {
        verdict.assertNoLeaks();
      }
    }
  }
}
