package io.leakchaser.junit;

import io.leakchaser.Mode;
import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.jupiter.api.function.Executable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs a {@link LeakTest}. */
final class LeakTestExtension implements InvocationInterceptor {
  @Override
  public void interceptTestMethod(
      Invocation<Void> invocation,
      ReflectiveInvocationContext<Method> call,
      ExtensionContext context)
      throws Throwable {
    Method method = call.getExecutable();
    int repeat = AnnotationSupport.findAnnotation(method, LeakTest.class).orElseThrow().repeat();
    if (repeat < 1) {
      throw new ExtensionConfigurationException(
          "@LeakTest(repeat = " + repeat + "): repeat must be at least 1");
    }
    Agent agent =
        Agent.in(context)
            .orElseThrow(
                () ->
                    new AssertionError(
                        "@LeakTest needs the LeakChaser agent, which is not running. "
                            + Agent.HOW_TO_ADD));

    // Named by the class that runs: two subclasses must not answer for each other's leaks.
    String name = context.getRequiredTestClass().getName() + "#" + method.getName();
    Mode mode = repeat == 1 ? Mode.CHECK : Mode.INFER;
    Object instance = context.getRequiredTestInstance();
    Object[] arguments = call.getArguments().toArray();

    // JUnit lets an invocation proceed only once.
    Object token = agent.run(name, mode, invocation::proceed);
    Executable again = () -> ReflectionSupport.invokeMethod(method, instance, arguments);
    for (int i = 1; i < repeat; i++) {
      token = agent.run(name, mode, again);
    }
    if (token == null) {
      throw new AssertionError("Nothing was checked: the LeakChaser agent opened no transaction.");
    }
    agent.check(token).assertNoLeaks(testClasses(context));
  }

  /** The classes of the test instance and, for a nested test, of those around it. */
  private static Set<String> testClasses(ExtensionContext context) {
    Set<String> names = new HashSet<>();
    for (Object instance : context.getRequiredTestInstances().getAllInstances()) {
      for (Class<?> type = instance.getClass(); type != null; type = type.getSuperclass()) {
        names.add(type.getName());
      }
    }
    return names;
  }
}
