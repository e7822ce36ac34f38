package io.leakchaser.instrumentation;

import io.leakchaser.instrumentation.core.Monitor;
import io.leakchaser.instrumentation.probes.UseProbes;
import io.leakchaser.instrumentation.regions.MethodPattern;
import io.leakchaser.instrumentation.regions.RegionFinder;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Defines its own copy of the samples and the API, optionally through a transformer. */
class SampleLoader extends ClassLoader {
  static final String SAMPLES = "io.leakchaser.instrumentation.samples.";

  private final Predicate<String> own;
  private final Transformer transformer;

  SampleLoader(Predicate<String> own, Transformer transformer) {
    super(SampleLoader.class.getClassLoader());
    this.own = own;
    this.transformer = transformer;
  }

  SampleLoader(Transformer transformer) {
    this(name -> name.startsWith(SAMPLES) || name.matches("io\\.leakchaser\\.[^.]+"), transformer);
  }

  static Transformer transformer(Monitor monitor, String... transactions) {
    RegionFinder regions =
        new RegionFinder(
            Stream.of(transactions).map(MethodPattern::parse).toList(), List.of(), true, monitor);
    return hooking(regions, new UseProbes(), monitor);
  }

  static Transformer hooking(RegionFinder regions, UseProbes probes, Monitor monitor) {
    Transformer transformer = new Transformer(regions, probes, new SeenClasses(), monitor);
    transformer.hookAllocations();
    return transformer;
  }

  static byte[] bytesOf(String name) throws IOException {
    try (InputStream in =
        SampleLoader.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new IOException("no class file for " + name);
      }
      return in.readAllBytes();
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!own.test(name)) {
      return super.loadClass(name, resolve);
    }
    try {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name, bytesOf(name));
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  Class<?> define(String name, byte[] original) {
    byte[] rewritten =
        transformer == null
            ? null
            : transformer.transform(
                getUnnamedModule(), this, name.replace('.', '/'), null, null, original);
    byte[] bytes = rewritten == null ? original : rewritten;
    return defineClass(name, bytes, 0, bytes.length);
  }

  Class<?> sample(String name) throws ClassNotFoundException {
    return Class.forName(SAMPLES + name, true, this);
  }

  Object call(String sample, String method, Object... arguments) throws Exception {
    return call(sample(sample), method, arguments);
  }

  /** Calls a public method, on a new object unless it is static. */
  static Object call(Class<?> type, String name, Object... arguments) throws Exception {
    var method =
        Stream.of(type.getDeclaredMethods())
            .filter(
                m ->
                    m.getName().equals(name)
                        && m.getParameterCount() == arguments.length
                        && !m.isBridge())
            .findFirst()
            .orElseThrow();
    try {
      boolean isStatic = Modifier.isStatic(method.getModifiers());
      return method.invoke(isStatic ? null : type.getConstructor().newInstance(), arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception cause ? cause : e;
    }
  }
}
