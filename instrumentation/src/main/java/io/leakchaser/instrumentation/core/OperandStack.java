package io.leakchaser.instrumentation.core;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Follows where the values on a method's operand stack came from, slot by slot, in one pass through
 * the code. An origin is a {@code new}, a local variable, or unknown.
 *
 * <p>One path to an instruction is enough to tell where its uninitialised objects are, since the
 * verifier makes all paths agree on that.
 */
final class OperandStack {
  static final int UNKNOWN = 0;

  /** The origin of what local 0 holds. Local n has THIS - n, and a new its position plus 1. */
  static final int THIS = -1;

  private static final int[] EMPTY = {};

  private final int[] @Nullable [] atJumpTargets;

  /** By origin, from that of the last local on. Collections would cost more than all the rest. */
  private final boolean[] escaped;

  private final int locals;
  private int[] slots = new int[16];
  private int size;
  private boolean reachable = true;
  private boolean lostThis;

  OperandStack(ClassFile.Method method) {
    locals = method.maxLocals();
    atJumpTargets = new int[method.length()][];
    escaped = new boolean[locals + 1 + method.length()];
  }

  void push(int origin) {
    if (size == slots.length) {
      slots = Arrays.copyOf(slots, 2 * size);
    }
    slots[size++] = origin;
  }

  int peek(int depth) {
    return depth < size ? slots[size - 1 - depth] : UNKNOWN;
  }

  /** Takes a value that is then dropped, or that the caller goes on following. */
  int pop() {
    return size > 0 ? slots[--size] : UNKNOWN;
  }

  /** An instruction takes values that it may keep, and leaves unknown ones. */
  void replace(int popped, int pushed) {
    for (int i = 0; i < popped; i++) {
      escaped[locals + pop()] = true;
    }
    for (int i = 0; i < pushed; i++) {
      push(UNKNOWN);
    }
  }

  /** Copies the top {@code count} slots to beneath the top {@code depth}. */
  void duplicate(int count, int depth) {
    int[] top = new int[depth];
    for (int i = depth - 1; i >= 0; i--) {
      top[i] = pop();
    }
    for (int i = depth - count; i < depth + depth; i++) {
      push(top[i % depth]);
    }
  }

  /** A value goes where it cannot be followed. */
  void lose(int origin) {
    escaped[locals + origin] = true;
    lostThis |= origin == THIS;
  }

  void loseAll() {
    while (size > 0) {
      lose(pop());
    }
  }

  void jump(int from, int target) {
    int[] earlier = atJumpTargets[target];
    if (target <= from) {
      for (int i = 0; i < size; i++) {
        lose(slots[i]);
      }
    } else if (earlier == null) {
      atJumpTargets[target] = size == 0 ? EMPTY : Arrays.copyOf(slots, size);
    } else {
      merge(earlier);
    }
  }

  /** The last instruction does not fall through to the next. */
  void endPath() {
    size = 0;
    reachable = false;
  }

  void arriveAt(int position) {
    int[] jumped = atJumpTargets[position];
    if (jumped != null) {
      if (reachable) {
        merge(jumped);
      }
      size = 0;
      for (int origin : jumped) {
        push(origin);
      }
    }
    reachable = true;
  }

  /** Leaves in {@code other} what it has in common with this stack. */
  private void merge(int[] other) {
    for (int depth = 0; depth < Math.max(size, other.length); depth++) {
      int index = other.length - 1 - depth;
      if (index < 0) {
        lose(peek(depth));
      } else if (other[index] != peek(depth)) {
        lose(peek(depth));
        lose(other[index]);
        other[index] = UNKNOWN;
      }
    }
  }

  boolean hasEscaped(int origin) {
    return escaped[locals + origin];
  }

  /** Whether a value of another origin might be {@code this}. */
  boolean hasLostThis() {
    return lostThis;
  }
}
