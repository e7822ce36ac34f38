package io.leakchaser.instrumentation.causes;

import io.leakchaser.tracker.code.LivePath;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The path from a sample, through its field {@code held}, to its container. */
final class ReflectedPath implements LivePath {
  private final WeakReference<Object> owner;
  private final List<String> steps = new ArrayList<>(List.of("held"));
  private final List<Link> links = new ArrayList<>();

  ReflectedPath(Object owner, String... via) {
    this.owner = new WeakReference<>(owner);
    steps.addAll(List.of(via));
    links.add(new Link(null, null, owner.getClass().getName()));
    for (int i = 0; i < steps.size(); i++) {
      String target = target(i + 1).getClass().getName();
      Field field = field(target(i).getClass(), steps.get(i));
      links.add(
          field == null
              ? new Link(null, null, target)
              : new Link(field.getDeclaringClass().getName(), field.getName(), target));
    }
  }

  @Override
  public List<Link> links() {
    return links;
  }

  @Override
  public int holder() {
    return 1;
  }

  @Override
  public Class<?> declarer() {
    return field(target(0).getClass(), "held").getDeclaringClass();
  }

  @Override
  public Object target(int link) {
    return follow(owner.get(), steps.subList(0, link));
  }

  @Override
  public long entries() {
    Object container = target(steps.size());
    if (container instanceof Map<?, ?> map) {
      return map.size();
    }
    return container instanceof Collection<?> collection ? collection.size() : -1;
  }

  @Override
  public Number number(int link, List<String> fields) {
    return follow(target(link), fields) instanceof Number number ? number : null;
  }

  @Override
  public Number staticNumber(String className, List<String> fields) {
    try {
      Object first = field(Class.forName(className), fields.get(0)).get(null);
      return follow(first, fields.subList(1, fields.size())) instanceof Number number
          ? number
          : null;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(className, e);
    }
  }

  private static Object follow(Object start, List<String> steps) {
    Object at = start;
    for (int i = 0; i < steps.size() && at != null; i++) {
      try {
        at =
            steps.get(i).equals("*")
                ? firstElement(at)
                : field(at.getClass(), steps.get(i)).get(at);
      } catch (IllegalAccessException e) {
        throw new LinkageError(steps.get(i), e);
      }
    }
    return at;
  }

  private static Object firstElement(Object parent) {
    if (parent instanceof ThreadLocal<?> local) {
      return local.get();
    }
    return parent instanceof Map<?, ?> map
        ? map.values().iterator().next()
        : ((Object[]) parent)[0];
  }

  private static Field field(Class<?> type, String name) {
    for (Class<?> at = type; at != null; at = at.getSuperclass()) {
      for (Field field : at.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return field;
        }
      }
    }
    return null;
  }
}
