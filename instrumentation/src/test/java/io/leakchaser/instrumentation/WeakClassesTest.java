package io.leakchaser.instrumentation;

import static org.assertj.core.api.Assertions.assertThat;

import io.leakchaser.instrumentation.core.WeakClasses;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.Test;

class WeakClassesTest {
  @Test
  void aListedClassDiesWithItsLoader() {
    WeakClasses classes = new WeakClasses();
    classes.add(String.class);
    classes.add(ofANewLoader());
    classes.add(Integer.class);

    System.gc();

    assertThat(classes).containsExactly(String.class, Integer.class);
  }

  private static Class<?> ofANewLoader() {
    Class<?>[] types = {Runnable.class};
    return Proxy.newProxyInstance(new ClassLoader() {}, types, (proxy, method, arguments) -> null)
        .getClass();
  }
}
