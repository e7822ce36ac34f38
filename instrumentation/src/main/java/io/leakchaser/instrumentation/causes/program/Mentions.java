package io.leakchaser.instrumentation.causes.program;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ASM9;

import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.ClassNode;

/**
 * Finds the methods that mention a field or a method. It reads one class at a time, and keeps only
 * a small filter of the names in its constant pool, so that a second search skips most classes.
 */
public final class Mentions {
  private static final int FILTER_BITS = 1024;
  private static final int NAME_AND_TYPE = 12;

  private final Program program;
  private final long deadline;
  private final Map<String, BitSet> filters = new HashMap<>();
  private boolean missedSome;

  public Mentions(Program program, Duration patience) {
    this.program = program;
    this.deadline = System.nanoTime() + patience.toNanos();
  }

  /** Whether time ran out, or a class that was likely to matter could not be read. */
  public boolean missedSome() {
    return missedSome;
  }

  /** Searches all classes that are allowed to use the member, the nearest first. */
  public Set<MemberRef> anywhere(MemberRef member) {
    Set<String> nest = nestOf(member.owner());
    Set<MemberRef> users = among(nest, member);
    if (program.is(member, ACC_PRIVATE)) {
      return users;
    }
    String home = Program.packageOf(member.owner());
    Predicate<String> isNeighbour = type -> Program.packageOf(type).equals(home);
    for (String type :
        program.source().loaded().stream()
            .filter(type -> !nest.contains(type))
            .filter(isNeighbour.or(strangersThatSee(member)))
            .sorted(
                Comparator.comparing(isNeighbour.negate()::test).thenComparing(Object::toString))
            .toList()) {
      if (System.nanoTime() - deadline > 0) {
        missedSome = true;
        break;
      }
      search(type, member, users);
    }
    return users;
  }

  private Predicate<String> strangersThatSee(MemberRef member) {
    if (program.is(member, ACC_PUBLIC)) {
      return Program.isJdk(member.owner()) ? type -> true : type -> !Program.isJdk(type);
    }
    Set<String> heirs = new LinkedHashSet<>();
    if (program.is(member, ACC_PROTECTED)) {
      program.subtypesOf(member.owner()).forEach(type -> heirs.add(Program.outermost(type)));
    }
    return type -> heirs.contains(Program.outermost(type));
  }

  public Set<MemberRef> among(Collection<String> types, MemberRef member) {
    Set<MemberRef> users = new LinkedHashSet<>();
    for (String type : types) {
      search(type, member, users);
    }
    return users;
  }

  public List<String> loadedIn(String packageName) {
    return program.source().loaded().stream()
        .filter(type -> type.startsWith(packageName) && Program.packageOf(type).equals(packageName))
        .sorted()
        .toList();
  }

  /** The classes that were compiled with this one, loaded or not. */
  public Set<String> nestOf(String type) {
    Set<String> nest = new LinkedHashSet<>(Set.of(type));
    ClassNode outline = program.outline(type);
    String host =
        outline != null && outline.nestHostClass != null
            ? outline.nestHostClass
            : Program.outermost(type);
    ClassNode hostOutline = program.outline(host);
    if (hostOutline != null) {
      nest.add(host);
      hostOutline.innerClasses.stream()
          .map(inner -> inner.name)
          .filter(name -> name.startsWith(host + "$"))
          .forEach(nest::add);
      if (hostOutline.nestMembers != null) {
        nest.addAll(hostOutline.nestMembers);
      }
    }
    return nest;
  }

  private void search(String type, MemberRef member, Set<MemberRef> users) {
    int hash = hash(member.name(), member.descriptor());
    BitSet filter = filters.get(type);
    if (filter != null && !mayHave(filter, hash)) {
      return;
    }
    byte[] file = program.source().read(type);
    if (file == null) {
      // Proxies and the JDK's accessors have no file, and only pass calls on.
      boolean isGenerated = Program.isJdk(type) || (type.contains("$") && !isNested(type, member));
      missedSome |= !isGenerated || type.equals(member.owner());
      return;
    }
    try {
      ClassReader reader = new ClassReader(file);
      if (mayHave(filters.computeIfAbsent(type, unused -> filterOf(reader)), hash)) {
        reader.accept(
            new UserFinder(type, member, users), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
      }
    } catch (RuntimeException malformed) {
      missedSome = true;
    }
  }

  private boolean isNested(String type, MemberRef member) {
    return Program.outermost(type).equals(Program.outermost(member.owner()))
        && nestOf(member.owner()).contains(type);
  }

  private static BitSet filterOf(ClassReader reader) {
    BitSet filter = new BitSet(FILTER_BITS);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int i = 1; i < reader.getItemCount(); i++) {
      int at = reader.getItem(i);
      if (at > 0 && reader.readByte(at - 1) == NAME_AND_TYPE) {
        int hash = hash(reader.readUTF8(at, buffer), reader.readUTF8(at + 2, buffer));
        filter.set(hash & (FILTER_BITS - 1));
        filter.set((hash >>> 16) & (FILTER_BITS - 1));
      }
    }
    return filter;
  }

  private static boolean mayHave(BitSet filter, int hash) {
    return filter.get(hash & (FILTER_BITS - 1)) && filter.get((hash >>> 16) & (FILTER_BITS - 1));
  }

  private static int hash(String name, String descriptor) {
    return 31 * name.hashCode() + descriptor.hashCode();
  }

  private final class UserFinder extends ClassVisitor {
    private final String type;
    private final MemberRef member;
    private final Set<MemberRef> users;

    UserFinder(String type, MemberRef member, Set<MemberRef> users) {
      super(ASM9);
      this.type = type;
      this.member = member;
      this.users = users;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String method, String methodType, String signature, String[] thrown) {
      return new MethodVisitor(ASM9) {
        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
          if (name.equals(member.name())
              && program.mayMean(new MemberRef(owner, name, descriptor), member)) {
            users.add(new MemberRef(type, method, methodType));
          }
        }

        @Override
        public void visitMethodInsn(
            int opcode, String owner, String name, String descriptor, boolean isInterface) {
          visitFieldInsn(opcode, owner, name, descriptor);
        }

        @Override
        public void visitInvokeDynamicInsn(
            String name, String descriptor, Handle bootstrap, Object... arguments) {
          for (Object argument : arguments) {
            if (argument instanceof Handle handle && handle.getDesc().startsWith("(")) {
              visitFieldInsn(0, handle.getOwner(), handle.getName(), handle.getDesc());
            }
          }
        }

        @Override
        public void visitLdcInsn(Object constant) {
          // A field's name in its own class is the key to a VarHandle or a field updater.
          if (!member.isMethod() && type.equals(member.owner()) && member.name().equals(constant)) {
            users.add(new MemberRef(type, method, methodType));
          }
        }
      };
    }
  }
}
