package io.leakchaser.instrumentation.causes.program;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ASM9;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** The types and methods that one reading looks at. It is dropped when the reading ends. */
public final class Program {
  /** A parsed instruction takes about 100 bytes. */
  private static final int MOST_INSTRUCTIONS = 60_000;

  private static final int CACHED_CLASSES = 48;
  private static final List<String> JDK_PREFIXES = List.of("javax/", "jdk/", "sun/", "com/sun/");

  private record Parsed(ClassReader reader, ClassNode outline) {}

  private final ClassSource source;
  private final Map<String, Optional<Parsed>> recent = new LinkedHashMap<>(16, 0.75f, true);
  private final Map<String, List<String>> lineages = new HashMap<>();
  private final Map<String, List<String>> subtypes = new HashMap<>();
  private final Map<MemberRef, Optional<MemberRef>> declarations = new HashMap<>();
  private final Map<MemberRef, Optional<MethodCode>> methods = new HashMap<>();
  private int instructions;

  public Program(ClassSource source) {
    this.source = source;
  }

  public static boolean isJdk(String type) {
    if (JDK_PREFIXES.stream().noneMatch(type::startsWith)) {
      return type.startsWith("java/") || type.startsWith("[");
    }
    // Libraries use these prefixes too.
    String name = packageOf(type).replace('/', '.');
    return ModuleLayer.boot().modules().stream()
        .filter(
            module -> module.getName().startsWith("java.") || module.getName().startsWith("jdk."))
        .anyMatch(module -> module.getPackages().contains(name));
  }

  public static String packageOf(String type) {
    return type.substring(0, Math.max(0, type.lastIndexOf('/')));
  }

  public static String outermost(String type) {
    int nested = type.indexOf('$', type.lastIndexOf('/') + 2);
    return nested < 0 ? type : type.substring(0, nested);
  }

  static List<String> parentsIn(byte @Nullable [] file) {
    try {
      if (file == null) {
        return List.of();
      }
      ClassReader reader = new ClassReader(file);
      return Stream.concat(
              Stream.ofNullable(reader.getSuperName()), Stream.of(reader.getInterfaces()))
          .toList();
    } catch (RuntimeException malformed) {
      return List.of();
    }
  }

  ClassSource source() {
    return source;
  }

  /** A class without its code, or null if it cannot be read. */
  public @Nullable ClassNode outline(String type) {
    return parsed(type).map(Parsed::outline).orElse(null);
  }

  private Optional<Parsed> parsed(String type) {
    if (recent.size() > CACHED_CLASSES) {
      recent.remove(recent.keySet().iterator().next());
    }
    return recent.computeIfAbsent(type, this::parse);
  }

  private Optional<Parsed> parse(String type) {
    byte[] file = type.startsWith("[") ? null : source.read(type);
    try {
      if (file == null) {
        return Optional.empty();
      }
      Parsed parsed = new Parsed(new ClassReader(file), new ClassNode());
      parsed.reader.accept(parsed.outline, ClassReader.SKIP_CODE);
      return Optional.of(parsed);
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }

  /** A type, then its superclasses, then their interfaces. */
  public List<String> lineage(String type) {
    List<String> known = lineages.get(type);
    if (known != null) {
      return known;
    }
    // Malformed classes may extend each other.
    lineages.put(type, List.of(type));
    List<String> all = new ArrayList<>(List.of(type));
    for (String parent : parentsIn(type.startsWith("[") ? null : source.read(type))) {
      lineage(parent).stream().filter(each -> !all.contains(each)).forEach(all::add);
    }
    lineages.put(type, all);
    return all;
  }

  public boolean isSubtype(String type, String parent) {
    return lineage(type).contains(parent);
  }

  public List<String> subtypesOf(String type) {
    return subtypes.computeIfAbsent(type, source::subtypesOf);
  }

  /** The field or method that a reference means. A method with code beats an abstract one. */
  public @Nullable MemberRef declaration(MemberRef reference) {
    return declarations.computeIfAbsent(reference, this::findDeclaration).orElse(null);
  }

  private Optional<MemberRef> findDeclaration(MemberRef reference) {
    MemberRef found = null;
    for (String type : lineage(reference.owner())) {
      MemberRef candidate = new MemberRef(type, reference.name(), reference.descriptor());
      int access = access(candidate);
      if (access >= 0 && (access & ACC_ABSTRACT) == 0) {
        return Optional.of(candidate);
      }
      found = found == null && access >= 0 ? candidate : found;
    }
    return Optional.ofNullable(found);
  }

  /** The one method that all loaded classes run for a call of an abstract one, if there is one. */
  public @Nullable MemberRef onlyImplementation(MemberRef call) {
    List<String> types = isJdk(call.owner()) ? List.of() : subtypesOf(call.owner());
    if (types.size() > 8) {
      return null;
    }
    List<MemberRef> found =
        types.stream()
            .flatMap(
                type ->
                    Stream.ofNullable(
                        declaration(new MemberRef(type, call.name(), call.descriptor()))))
            .filter(method -> !is(method, ACC_ABSTRACT | ACC_INTERFACE))
            .distinct()
            .toList();
    return found.size() == 1 ? found.get(0) : null;
  }

  /** Whether an instruction that names {@code reference} can mean {@code member}. */
  public boolean mayMean(MemberRef reference, MemberRef member) {
    if (!reference.name().equals(member.name())
        || !reference.descriptor().equals(member.descriptor())) {
      return false;
    }
    if (member.equals(reference) || member.equals(declaration(reference))) {
      return true;
    }
    // A call of Runnable.run or Map.get could mean almost anything.
    boolean isTooGeneral =
        isJdk(reference.owner()) && !packageOf(reference.owner()).equals(packageOf(member.owner()));
    return member.isMethod()
        && !member.isInitialiser()
        && !isTooGeneral
        && !is(member, ACC_STATIC | ACC_PRIVATE)
        && isSubtype(member.owner(), reference.owner());
  }

  public boolean is(MemberRef member, int anyOfFlags) {
    int access = access(member);
    return access >= 0 && (access & anyOfFlags) != 0;
  }

  /** A framework may call a private method that has an annotation. */
  public boolean isCalledOnlyInNest(MemberRef method) {
    ClassNode outline = outline(method.owner());
    return outline != null
        && is(method, ACC_PRIVATE)
        && outline.methods.stream()
            .noneMatch(each -> each.name.equals(method.name()) && each.visibleAnnotations != null);
  }

  private int access(MemberRef member) {
    ClassNode outline = outline(member.owner());
    if (outline == null) {
      return -1;
    }
    for (MethodNode method : outline.methods) {
      if (method.name.equals(member.name()) && method.desc.equals(member.descriptor())) {
        return method.access;
      }
    }
    for (FieldNode field : outline.fields) {
      if (field.name.equals(member.name()) && field.desc.equals(member.descriptor())) {
        return field.access;
      }
    }
    return -1;
  }

  public List<MemberRef> methodsOf(String type) {
    ClassNode outline = outline(type);
    return outline == null
        ? List.of()
        : outline.methods.stream().map(each -> new MemberRef(type, each.name, each.desc)).toList();
  }

  /** Null if the method has no code, cannot be read, or no longer fits in this reading. */
  public @Nullable MethodCode code(MemberRef method) {
    return methods.computeIfAbsent(method, this::parseCode).orElse(null);
  }

  private Optional<MethodCode> parseCode(MemberRef method) {
    Parsed parsed = parsed(method.owner()).orElse(null);
    if (parsed == null || instructions > MOST_INSTRUCTIONS) {
      return Optional.empty();
    }
    MethodNode node = new MethodNode(0, method.name(), method.descriptor(), null, null);
    try {
      parsed.reader.accept(
          new ClassVisitor(ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
              if (!name.equals(node.name) || !descriptor.equals(node.desc)) {
                return null;
              }
              node.access = access;
              return node;
            }
          },
          ClassReader.SKIP_FRAMES);
      node.localVariables = null;
      instructions += node.instructions.size();
      return node.instructions.size() == 0
          ? Optional.empty()
          : Optional.of(new MethodCode(method, parsed.outline.sourceFile, node));
    } catch (RuntimeException malformed) {
      return Optional.empty();
    }
  }
}
