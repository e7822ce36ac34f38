package io.leakchaser.instrumentation.probes;

import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.instrumentation.core.ClassFile;
import io.leakchaser.instrumentation.core.MethodEdit;
import io.leakchaser.instrumentation.core.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.Type;

/** Knows which classes are probed, by name alone, and how well. */
public final class UseProbes {
  private final FieldAccesses accesses = new FieldAccesses();

  /** The classes asked for, with their supertypes outside the JDK. */
  private volatile Set<String> probed = Set.of();

  /** Those of them that have a use without a probe. */
  private final Set<String> incomplete = ConcurrentHashMap.newKeySet();

  /** Must see every class outside the JDK, to learn whose fields it accesses. */
  public void addEdit(ClassFile file, List<MethodEdit> edits) {
    Set<String> owners = file.fieldOwners();
    for (String owner : owners) {
      if (!owner.equals(file.name) && !owner.startsWith("java/")) {
        accesses.add(file.name, owner);
      }
    }
    Set<String> names = probed;
    if (names.contains(file.name)) {
      for (ClassFile.Method method : file.methods) {
        if (method.is(ACC_NATIVE) && !method.is(ACC_STATIC)) {
          incomplete.add(file.name);
        }
      }
    } else if (Collections.disjoint(names, owners)) {
      return;
    }
    edits.add(new ProbeEdit(file, names));
  }

  /** Notes that a class may lack some of its probes. */
  public void missed(String name) {
    for (String owner : probed) {
      if (concerns(name, owner)) {
        incomplete.add(owner);
      }
    }
  }

  /** Returns those of the loaded classes that have to be rewritten for the change. */
  public List<Class<?>> replace(Set<Class<?>> classes, Iterable<Class<?>> loaded) {
    Set<String> names = new HashSet<>();
    boolean lambdas = false;
    for (Class<?> type : classes) {
      boolean lambda = LambdaProbeEdit.isMarked(type);
      lambdas |= lambda;
      if (lambda || canProbe(type)) {
        for (Class<?> supertype : hierarchy(type)) {
          if (canProbe(supertype)) {
            names.add(Type.getInternalName(supertype));
          }
        }
      }
    }
    Set<String> changed = new HashSet<>(names);
    for (String name : probed) {
      if (!changed.remove(name)) {
        changed.add(name);
      }
    }
    probed = names;
    incomplete.retainAll(names);
    LeakChaserHook.probingLambdas = lambdas;
    return concerned(loaded, changed);
  }

  private List<Class<?>> concerned(Iterable<Class<?>> loaded, Set<String> owners) {
    List<Class<?>> concerned = new ArrayList<>();
    for (Class<?> type : loaded) {
      if (!Scope.isJdk(type)) {
        String name = Type.getInternalName(type);
        for (String owner : owners) {
          if (concerns(name, owner)) {
            concerned.add(type);
            break;
          }
        }
      }
    }
    return concerned;
  }

  private boolean concerns(String name, String owner) {
    return name.equals(owner) || accesses.mayContain(name, owner);
  }

  public Coverage coverage(Class<?> type) {
    if (LambdaProbeEdit.isMarked(type)) {
      return Coverage.ALL_USES;
    }
    if (!canProbe(type)) {
      return Coverage.NONE;
    }
    for (Class<?> supertype : hierarchy(type)) {
      boolean seen =
          canProbe(supertype)
              ? !incomplete.contains(Type.getInternalName(supertype))
              : passesOnNoCode(supertype, type);
      if (!seen) {
        return Coverage.SOME_USES;
      }
    }
    return Coverage.ALL_USES;
  }

  private static boolean passesOnNoCode(Class<?> supertype, Class<?> subtype) {
    if (!supertype.isInterface()) {
      return supertype == Object.class || supertype == Record.class;
    }
    try {
      for (var method : supertype.getDeclaredMethods()) {
        if (method.isDefault()
            && subtype.getMethod(method.getName(), method.getParameterTypes()).equals(method)) {
          return false;
        }
      }
      return true;
    } catch (NoSuchMethodException | LinkageError e) {
      return false;
    }
  }

  private static boolean canProbe(Class<?> type) {
    return !Scope.isJdk(type) && Scope.includes(type);
  }

  /** A class and all its supertypes. */
  private static Set<Class<?>> hierarchy(Class<?> type) {
    Set<Class<?>> hierarchy = new HashSet<>();
    for (Class<?> c = type; c != null; c = c.getSuperclass()) {
      hierarchy.add(c);
      for (Class<?> implemented : c.getInterfaces()) {
        hierarchy.addAll(hierarchy(implemented));
      }
    }
    return hierarchy;
  }
}
