package io.leakchaser.instrumentation;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Follows where the values on a method's operand stack came from, slot by slot, in one pass through
 * the code. An origin is a {@code new}, a local variable, or unknown.
 *
 * <p>One path to an instruction is enough to tell where its uninitialised objects are, since the
 * verifier makes all paths agree on that.
 */
final class OperandStack {
  static final int UNKNOWN = 0;

  /** The origin of what local 0 holds. Local n has THIS - n, and each new a positive number. */
  static final int THIS = -1;

  private final Map<Integer, int[]> atJumpTargets = new HashMap<>();
  private final BitSet jumpTargets = new BitSet();
  private final Set<Integer> escaped = new HashSet<>();
  private int[] slots = new int[16];
  private int size;
  private boolean reachable = true;
  private boolean lostThis;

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
      int origin = pop();
      if (origin != UNKNOWN) {
        escaped.add(origin);
      }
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
    escaped.add(origin);
    lostThis |= origin == THIS;
  }

  void loseAll() {
    while (size > 0) {
      lose(pop());
    }
  }

  void jump(int from, int target) {
    if (target > from && !jumpTargets.get(target)) {
      jumpTargets.set(target);
      atJumpTargets.put(target, Arrays.copyOf(slots, size));
    } else if (target > from) {
      merge(atJumpTargets.getOrDefault(target, slots));
    } else {
      for (int i = 0; i < size; i++) {
        lose(slots[i]);
      }
    }
  }

  /** The last instruction does not fall through to the next. */
  void endPath() {
    size = 0;
    reachable = false;
  }

  void arriveAt(int position) {
    int[] jumped = jumpTargets.get(position) ? atJumpTargets.remove(position) : null;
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
    return escaped.contains(origin);
  }

  /** Whether a value of another origin might be {@code this}. */
  boolean hasLostThis() {
    return lostThis;
  }
}
