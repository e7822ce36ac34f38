package io.leakchaser.instrumentation.causes.program;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes of this JVM, held weakly. Of several with one name, it has the holder's own. */
public final class LoadedClasses implements ClassSource {
  private final Map<String, WeakReference<Class<?>>> classes = new HashMap<>();
  private final WeakReference<Class<?>> declarer;

  public LoadedClasses(Stream<Class<?>> all, Class<?> declarer) {
    this.declarer = new WeakReference<>(declarer);
    for (Iterator<Class<?>> each = all.iterator(); each.hasNext(); ) {
      Class<?> type = each.next();
      if (!type.isArray() && !type.isPrimitive() && !type.isHidden() && !Proxy.isProxyClass(type)) {
        String name = type.getName().replace('.', '/');
        Class<?> rival = find(name);
        if (rival == null || distance(type, declarer) < distance(rival, declarer)) {
          classes.put(name, new WeakReference<>(type));
        }
      }
    }
  }

  private static int distance(Class<?> type, Class<?> declarer) {
    int distance = 0;
    for (ClassLoader at = declarer.getClassLoader(); at != null; at = at.getParent()) {
      if (at == type.getClassLoader()) {
        return distance;
      }
      distance++;
    }
    return type.getClassLoader() == null ? distance : Integer.MAX_VALUE;
  }

  public @Nullable Class<?> find(String name) {
    WeakReference<Class<?>> type = classes.get(name);
    return type == null ? null : type.get();
  }

  @Override
  public byte @Nullable [] read(String name) {
    Class<?> type = find(name);
    Class<?> neighbour = type != null ? type : declarer.get();
    if (neighbour == null) {
      return null;
    }
    try (InputStream in = neighbour.getResourceAsStream("/" + name + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException | RuntimeException | LinkageError e) {
      // A loader that has been closed may throw anything.
      return null;
    }
  }

  @Override
  public Collection<String> loaded() {
    return classes.keySet();
  }

  @Override
  public List<String> subtypesOf(String name) {
    Class<?> parent = find(name);
    if (parent == null) {
      return List.of();
    }
    return classes.entrySet().stream()
        .filter(entry -> extendsOrImplements(entry.getValue().get(), parent))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private static boolean extendsOrImplements(@Nullable Class<?> type, Class<?> parent) {
    return type != null && type != parent && parent.isAssignableFrom(type);
  }
}
