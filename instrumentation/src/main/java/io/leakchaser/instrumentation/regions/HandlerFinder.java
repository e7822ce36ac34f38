package io.leakchaser.instrumentation.regions;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import io.leakchaser.instrumentation.core.ClassFile;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link EntryPoints} of a class. Every class passes here as it loads, so another class
 * file is read only when something in this one suggests a handler.
 */
final class HandlerFinder {
  /** Proxies and mocks, which only pass a call on to the method that is a handler already. */
  private static final String[] GENERATED_INFIXES = {
    "$$", "$Proxy", "$MockitoMock$", "$ByteBuddy$", "_ClientProxy", "_Subclass"
  };

  private final Supertypes supertypes;

  HandlerFinder(Supertypes supertypes) {
    this.supertypes = supertypes;
  }

  /** The indices of the class's methods that are handlers. */
  BitSet in(ClassFile file, @Nullable ClassLoader loader) {
    BitSet handlers = new BitSet();
    if (file.jdk || loader == null || EntryPoints.isFramework(file.name)) {
      return handlers;
    }
    HandlerLambdas.mark(file, handlers);
    boolean mayInherit = mayInheritAnnotations(file, loader);
    for (int i = 0; i < file.methods.size(); i++) {
      ClassFile.Method method = file.methods.get(i);
      boolean overrides = !method.is(ACC_STATIC | ACC_PRIVATE) && method.length() > 0;
      if (marksHandler(AnnotationTypes.onMethod(file, method), loader)
          || (overrides && implementsCallback(file, method, loader))
          || (overrides
              && mayInherit
              && marksHandler(supertypes.annotationsOverridden(file, method, loader), loader))) {
        handlers.set(i);
      }
    }
    if (!handlers.isEmpty() && isGenerated(file.name)) {
      handlers.clear();
    }
    return handlers;
  }

  private static boolean isGenerated(String name) {
    for (String infix : GENERATED_INFIXES) {
      // The anonymous classes of Kotlin and Scala are the application's own.
      if (name.contains(infix) && !name.contains("$$inlined$") && !name.contains("$$anon")) {
        return true;
      }
    }
    return false;
  }

  private boolean implementsCallback(ClassFile file, ClassFile.Method method, ClassLoader loader) {
    if (EntryPoints.answersGrpc(method.descriptor())) {
      for (String type : supertypes.of(file, loader)) {
        if (EntryPoints.isGrpcService(type) && supertypes.isOverridden(type, method, loader)) {
          return true;
        }
      }
    }
    List<String> types = EntryPoints.typesDeclaring(method.name(), method.descriptor());
    return !types.isEmpty() && !Collections.disjoint(types, supertypes.of(file, loader));
  }

  private boolean mayInheritAnnotations(ClassFile file, ClassLoader loader) {
    for (String annotation : withThoseTheyCarry(AnnotationTypes.onClass(file), loader)) {
      if (EntryPoints.marksComponent(annotation)) {
        return true;
      }
    }
    for (String parent : Supertypes.parents(file.reader)) {
      if (EntryPoints.isNamedLikeContract(parent)) {
        return true;
      }
    }
    return EntryPoints.isNamedLikeContract(file.name);
  }

  private boolean marksHandler(List<String> annotations, ClassLoader loader) {
    if (annotations.isEmpty()) {
      return false;
    }
    for (String annotation : withThoseTheyCarry(annotations, loader)) {
      if (EntryPoints.marksHandler(annotation)) {
        return true;
      }
    }
    return false;
  }

  private Set<String> withThoseTheyCarry(List<String> annotations, ClassLoader loader) {
    Set<String> all = new HashSet<>();
    collect(annotations, loader, all);
    return all;
  }

  private void collect(List<String> annotations, ClassLoader loader, Set<String> all) {
    for (String annotation : annotations) {
      if (all.add(annotation) && EntryPoints.mayBeComposed(annotation)) {
        collect(supertypes.annotationsOn(annotation, loader), loader, all);
      }
    }
  }
}
