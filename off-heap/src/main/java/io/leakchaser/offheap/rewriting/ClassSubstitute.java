package io.leakchaser.offheap.rewriting;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.V1_7;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** The model and the peers of one real class. */
final class ClassSubstitute {
  /** No Java method can have the initialiser's own name. */
  private static final String PEER_INITIALISER = "$clinit";

  /**
   * What becomes of the real methods, by name and descriptor.
   *
   * @param modelled those that get the model's body or, if that is native, an error
   */
  record Plan(Map<String, Member> modelled, Map<String, Models.PeerMethod> peers) {}

  final String name;
  final List<ClassOutline> peers = new ArrayList<>();
  @Nullable ClassOutline model;

  /** Whether it comes with the agent, and so may be replaced and need not be used. */
  boolean shipped;

  volatile boolean seen;

  ClassSubstitute(String name) {
    this.name = name;
  }

  /**
   * Pairs each method with a real one.
   *
   * @throws ModelException if one matches nothing
   */
  Plan plan(ClassOutline real) {
    Plan plan = new Plan(new HashMap<>(), new HashMap<>());
    if (model != null) {
      planModel(model, real, plan);
    }
    for (ClassOutline peer : peers) {
      for (Member method : peer.methods) {
        if (method.is(ACC_PUBLIC) && method.is(ACC_STATIC) && !method.is(ACC_SYNTHETIC)) {
          planPeer(peer, method, real, plan);
        }
      }
    }
    return plan;
  }

  private void planModel(ClassOutline model, ClassOutline real, Plan plan) {
    for (Member field : model.fields) {
      requireMatch(field, real.fields);
    }
    for (Member method : model.methods) {
      if (method.looksImplicit || method.is(ACC_BRIDGE | ACC_ABSTRACT)) {
        continue;
      }
      if (method.is(ACC_SYNTHETIC)) {
        throw wrongModel("has a lambda, which would add a method to the class; use a peer");
      }
      Member match = requireMatch(method, real.methods);
      if (match.is(ACC_ABSTRACT) && !method.handlesResource()) {
        throw wrongModel("gives a body to " + method + ", which is abstract");
      }
      if (method.linksDynamically && real.version < V1_7) {
        throw wrongModel("needs invokedynamic in " + method + ", and the class is older than that");
      }
      if (method.name.equals(Member.CONSTRUCTOR)
          && !Objects.equals(model.reader.getSuperName(), real.reader.getSuperName())) {
        throw wrongModel(
            "has a constructor, and so must extend "
                + ClassOutline.dotted(real.reader.getSuperName()));
      }
      if (!(method.is(ACC_NATIVE) && method.handlesResource())) {
        plan.modelled.put(method.key(), method);
      }
    }
  }

  private Member requireMatch(Member member, List<Member> real) {
    for (Member candidate : real) {
      if (candidate.matches(member)) {
        return candidate;
      }
    }
    throw wrongModel("declares " + member + noMatch(member.name, real));
  }

  private void planPeer(ClassOutline peer, Member method, ClassOutline real, Plan plan) {
    String wanted = method.name.equals(PEER_INITIALISER) ? Member.INITIALISER : method.name;
    List<Member> exact = new ArrayList<>();
    List<Member> loose = new ArrayList<>();
    for (Member candidate : real.methods) {
      if (candidate.name.equals(wanted) && !candidate.is(ACC_ABSTRACT | ACC_BRIDGE)) {
        if (fits(method, candidate, false)) {
          exact.add(candidate);
        } else if (fits(method, candidate, true)) {
          loose.add(candidate);
        }
      }
    }
    List<Member> matches = exact.isEmpty() ? loose : exact;
    String subject =
        "the peer "
            + ClassOutline.dotted(peer.name)
            + " of "
            + ClassOutline.dotted(name)
            + " declares ";
    if (matches.isEmpty()) {
      throw new ModelException(
          subject
              + method
              + noMatch(wanted, real.methods)
              + ". The peer of an instance method takes the receiver first");
    }
    if (matches.size() > 1) {
      throw new ModelException(subject + method + ", which matches each of " + matches);
    }
    Models.PeerMethod target =
        new Models.PeerMethod(ClassOutline.dotted(peer.name), method.name, method.descriptor);
    if (plan.peers.put(matches.get(0).key(), target) != null) {
      throw new ModelException(subject + "a second peer of " + matches.get(0));
    }
  }

  /** In a loose match, Object stands for any class, since a peer may be unable to name it. */
  private boolean fits(Member peer, Member real, boolean loosely) {
    List<Type> wanted = new ArrayList<>(List.of(Type.getArgumentTypes(real.descriptor)));
    if (!real.is(ACC_STATIC)) {
      wanted.add(0, Type.getObjectType(name));
    }
    wanted.add(Type.getReturnType(real.descriptor));
    List<Type> given = new ArrayList<>(List.of(Type.getArgumentTypes(peer.descriptor)));
    given.add(Type.getReturnType(peer.descriptor));
    boolean fits = given.size() == wanted.size();
    for (int i = 0; fits && i < given.size(); i++) {
      fits =
          given.get(i).equals(wanted.get(i))
              || (loosely
                  && wanted.get(i).getSort() >= Type.ARRAY
                  && given.get(i).equals(Type.getType(Object.class)));
    }
    return fits;
  }

  /** Lists the members of the same name or, if there are none, all members. */
  private static String noMatch(String name, List<Member> real) {
    StringJoiner namesakes = new StringJoiner("; ");
    StringJoiner all = new StringJoiner("; ").setEmptyValue("none");
    for (Member candidate : real) {
      if (!candidate.is(ACC_SYNTHETIC)) {
        all.add(candidate.toString());
        if (candidate.name.equalsIgnoreCase(name)) {
          namesakes.add(candidate.toString());
        }
      }
    }
    return ", which matches nothing. Candidates: " + (namesakes.length() > 0 ? namesakes : all);
  }

  ModelException wrongModel(String problem) {
    return new ModelException("the model of " + ClassOutline.dotted(name) + " " + problem);
  }
}
