package io.leakchaser.offheap.rewriting;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.SimpleRemapper;

/** All models and peers. They are added at start, before the transformer reads them. */
public final class Models {
  /** A public static method of a peer. */
  public record PeerMethod(String className, String name, String descriptor) {}

  private final Map<String, ClassSubstitute> byName = new TreeMap<>();

  /** The methods that acquire or release a handle, by their class and then their key. */
  final Map<String, Map<String, Member>> handling = new HashMap<>();

  private final Map<String, PeerMethod> peerMethods = new ConcurrentHashMap<>();

  /** A model that the user gives replaces a shipped one. */
  public void addModel(byte[] classFile, boolean shipped) {
    ClassOutline model = new ClassOutline(classFile);
    if (model.peerOf != null) {
      return;
    }
    if (model.modelOf != null) {
      model = new ClassOutline(renamed(model, model.modelOf));
    }
    ClassSubstitute substitute = byName.computeIfAbsent(model.name, ClassSubstitute::new);
    if (substitute.model != null && !substitute.shipped) {
      throw substitute.wrongModel("is given twice");
    }
    substitute.model = model;
    substitute.shipped = shipped;
    handling.remove(model.name);
    for (Member method : model.methods) {
      if (method.handlesResource()) {
        requireLongHandle(substitute, method);
        handling.computeIfAbsent(model.name, k -> new HashMap<>()).put(method.key(), method);
      }
    }
  }

  /** Returns false for a class that is not annotated, and so only a peer's helper. */
  public boolean addPeer(byte[] classFile) {
    ClassOutline peer = new ClassOutline(classFile);
    if (peer.peerOf != null) {
      byName.computeIfAbsent(peer.peerOf, ClassSubstitute::new).peers.add(peer);
    }
    return peer.peerOf != null;
  }

  /**
   * Tries each against its real class, as far as this loader knows those.
   *
   * @throws ModelException for the first that does not fit
   */
  public void validate(ClassLoader loader) throws IOException {
    for (ClassSubstitute substitute : byName.values()) {
      try (InputStream real = loader.getResourceAsStream(substitute.name + ".class")) {
        if (real != null) {
          rewrite(substitute, real.readAllBytes());
        }
      }
    }
  }

  byte[] rewrite(ClassSubstitute substitute, byte[] bytes) {
    ClassOutline real = new ClassOutline(bytes);
    ClassSubstitute.Plan plan = substitute.plan(real);
    for (Map.Entry<String, PeerMethod> peer : plan.peers().entrySet()) {
      peerMethods.put(ClassOutline.dotted(real.name).concat(peer.getKey()), peer.getValue());
    }
    return new BodyEdit(real, substitute.model, plan).rewrite();
  }

  /** The method is the real one's name and descriptor. */
  public @Nullable PeerMethod peerOf(String className, String method) {
    return peerMethods.get(className.concat(method));
  }

  /** The internal names of the real classes. */
  public Set<String> targets() {
    return byName.keySet();
  }

  /** The classes that the user's models and peers are for, and that have not been loaded. */
  public List<String> unused() {
    return byName.values().stream()
        .filter(substitute -> !substitute.seen && !substitute.shipped)
        .map(substitute -> ClassOutline.dotted(substitute.name))
        .toList();
  }

  @Nullable ClassSubstitute of(String internalName) {
    return byName.get(internalName);
  }

  @SuppressWarnings("deprecation") // Its replacement differs only for old invokedynamic linkers.
  private static byte[] renamed(ClassOutline model, String realName) {
    ClassWriter writer = new ClassWriter(0);
    ClassReader reader = model.reader;
    reader.accept(new ClassRemapper(writer, new SimpleRemapper(model.name, realName)), 0);
    return writer.toByteArray();
  }

  private static void requireLongHandle(ClassSubstitute substitute, Member method) {
    Type[] parameters = Type.getArgumentTypes(method.descriptor);
    if (method.acquires && !Type.getReturnType(method.descriptor).equals(Type.LONG_TYPE)) {
      throw substitute.wrongModel("has @Acquires on " + method + ", which returns no long");
    }
    if (method.released >= parameters.length
        || (method.released >= 0 && !parameters[method.released].equals(Type.LONG_TYPE))) {
      throw substitute.wrongModel("has @Releases on " + method + ", but on no long argument");
    }
  }
}
