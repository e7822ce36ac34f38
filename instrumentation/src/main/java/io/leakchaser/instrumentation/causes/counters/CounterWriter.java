package io.leakchaser.instrumentation.causes.counters;

import io.leakchaser.hook.LeakChaserCounters;
import io.leakchaser.instrumentation.causes.flow.Use.Outcome;
import io.leakchaser.instrumentation.causes.program.Spot;
import io.leakchaser.instrumentation.causes.reading.Countable;
import io.leakchaser.instrumentation.causes.reading.Countable.Operation;
import io.leakchaser.instrumentation.causes.reading.Countable.Point;
import io.leakchaser.instrumentation.causes.reading.Countable.Subject;
import io.leakchaser.instrumentation.causes.reading.Countable.Waypoint;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Writes counters into one method. They add no branch, and their variables live only between two
 * frames, so the method's frames stay as they are.
 */
final class CounterWriter implements Opcodes {
  private static final String HOOK = Type.getInternalName(LeakChaserCounters.class);
  private static final String OBJECT = "Ljava/lang/Object;";

  private final MethodNode method;
  private final boolean hasFrames;
  private final InsnList code;

  CounterWriter(MethodNode method, boolean hasFrames) {
    this.method = method;
    this.hasFrames = hasFrames;
    this.code = method.instructions;
  }

  /** Gives those that it found a place for. */
  Set<Countable> write(Map<Countable, Integer> numbers) {
    Map<Countable, AbstractInsnNode> places = new LinkedHashMap<>();
    for (Countable counter : numbers.keySet()) {
      Spot spot = counter.spot();
      AbstractInsnNode place = spot.index() == Spot.ENTRY ? code.getFirst() : spot.findIn(code);
      if (place != null && (subjectOf(counter) != Subject.THIS || hasThisAt(place))) {
        places.put(counter, place);
      }
    }
    int waypoint = -1;
    for (Map.Entry<Countable, Integer> numbered : numbers.entrySet()) {
      AbstractInsnNode place = places.get(numbered.getKey());
      if (place != null
          && numbered.getKey() instanceof Operation operation
          && place instanceof MethodInsnNode call
          && (operation.outcome() != Outcome.UNSEEN || subjectOf(operation) == Subject.RECEIVER)) {
        surround(call, subjectOf(operation), numbered.getValue());
      } else if (place != null) {
        InsnList counter = new InsnList();
        counter.add(load(subjectOf(numbered.getKey()), 0));
        counter.add(call("passed", "(" + OBJECT + "I)V", numbered.getValue()));
        code.insertBefore(place, counter);
        waypoint = numbered.getKey() instanceof Waypoint ? numbered.getValue() : waypoint;
      }
    }
    if (waypoint >= 0) {
      watchExceptions(waypoint);
    }
    method.maxStack += 5;
    return places.keySet();
  }

  private static Subject subjectOf(Countable counter) {
    if (counter instanceof Operation operation) {
      return operation.point().subject();
    }
    return counter instanceof Point point ? point.subject() : Subject.NONE;
  }

  /** An optimiser may reuse variable 0, or leave it out of a frame once it is dead. */
  private boolean hasThisAt(AbstractInsnNode place) {
    for (AbstractInsnNode each : code) {
      if (each instanceof VarInsnNode store && store.var == 0 && store.getOpcode() >= ISTORE) {
        return false;
      }
    }
    for (AbstractInsnNode at = place; at != null; at = at.getPrevious()) {
      if (at instanceof FrameNode frame) {
        return !frame.local.isEmpty() && frame.local.get(0) instanceof String;
      }
    }
    return true;
  }

  private void surround(MethodInsnNode call, Subject subject, int number) {
    Type[] parameters = Type.getArgumentTypes(call.desc);
    int receiver = method.maxLocals;
    int before = receiver + 1;
    int key = receiver + 2;
    InsnList first = new InsnList();
    InsnList reload = new InsnList();
    int variable = key;
    for (Type parameter : parameters) {
      first.insert(new VarInsnNode(parameter.getOpcode(ISTORE), variable));
      reload.add(new VarInsnNode(parameter.getOpcode(ILOAD), variable));
      variable += parameter.getSize();
    }
    method.maxLocals = variable;
    // Stack: receiver
    first.add(new InsnNode(DUP));
    first.add(new VarInsnNode(ASTORE, receiver));
    first.add(load(subject, receiver));
    // Stack: receiver, subject
    first.add(call("before", "(" + OBJECT + "I)I", number));
    first.add(new VarInsnNode(ISTORE, before));
    first.add(reload);
    code.insertBefore(call, first);

    int result = Type.getReturnType(call.desc).getSort();
    boolean isObject = result >= Type.ARRAY;
    InsnList then = new InsnList();
    then.add(new InsnNode(isObject || result == Type.BOOLEAN ? DUP : ICONST_1));
    // Stack: the result if there is one, and the result or else true
    boolean hasKey = parameters.length > 0 && parameters[0].getSort() >= Type.ARRAY;
    then.add(hasKey ? new VarInsnNode(ALOAD, key) : new InsnNode(ACONST_NULL));
    then.add(new VarInsnNode(ILOAD, before));
    then.add(call("after", "(" + (isObject ? OBJECT : "Z") + OBJECT + "II)V", number));
    code.insert(call, then);
  }

  /** Where the method catches one, and where one leaves it. A finally block throws it on. */
  private void watchExceptions(int number) {
    method.tryCatchBlocks.stream()
        .filter(block -> block.type != null)
        .map(block -> firstInstruction(block.handler))
        .distinct()
        .filter(first -> first.getOpcode() != NEW) // Frames know a new object by its place.
        .toList()
        .forEach(first -> code.insertBefore(first, tellOfException(number)));
    if (method.name.equals("<init>")) {
      return;
    }
    LabelNode start = new LabelNode();
    LabelNode handler = new LabelNode();
    code.insert(start);
    code.add(handler);
    if (hasFrames) {
      code.add(new FrameNode(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"}));
    }
    code.add(tellOfException(number));
    code.add(new InsnNode(ATHROW));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
  }

  private static AbstractInsnNode firstInstruction(AbstractInsnNode from) {
    return from.getOpcode() >= 0 ? from : firstInstruction(from.getNext());
  }

  private static InsnList tellOfException(int number) {
    InsnList telling = call("thrown", "(" + OBJECT + "I)V", number);
    telling.insert(new InsnNode(DUP));
    return telling;
  }

  private static AbstractInsnNode load(Subject subject, int receiver) {
    return subject == Subject.NONE
        ? new InsnNode(ACONST_NULL)
        : new VarInsnNode(ALOAD, subject == Subject.THIS ? 0 : receiver);
  }

  private static InsnList call(String name, String descriptor, int number) {
    InsnList call = new InsnList();
    call.add(new LdcInsnNode(number));
    call.add(new MethodInsnNode(INVOKESTATIC, HOOK, name, descriptor, false));
    return call;
  }
}
