package io.leakchaser.instrumentation.causes.flow;

import io.leakchaser.instrumentation.causes.flow.Condition.Relation;
import io.leakchaser.instrumentation.causes.flow.Symbol.Computed;
import io.leakchaser.instrumentation.causes.flow.Symbol.Constant;
import io.leakchaser.instrumentation.causes.flow.Symbol.Fresh;
import io.leakchaser.instrumentation.causes.flow.Symbol.Plain;
import io.leakchaser.instrumentation.causes.flow.Symbol.Truth;
import io.leakchaser.instrumentation.causes.program.MethodCode;
import io.leakchaser.instrumentation.causes.program.Place;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.Interpreter;
import org.objectweb.asm.tree.analysis.Value;

/** Runs one method on symbols: first until they settle, then once more to note what it does. */
final class SymbolInterpreter extends Interpreter<SymbolInterpreter.Slot> implements Opcodes {
  /** The analyser keeps a frame for each instruction. */
  private static final int MOST_SLOTS = 300_000;

  private static final int MOST_MERGES = 2_000_000;
  private static final Symbol ZERO = new Constant(0);

  record Slot(int size, Symbol symbol) implements Value {
    @Override
    public int getSize() {
      return size;
    }
  }

  /** Only asked for the sizes of results. */
  private final BasicInterpreter types = new BasicInterpreter();

  private final MethodCode code;
  private final List<Symbol> arguments;
  private final Map<Integer, Set<Condition>> conditionsOfJumps = new HashMap<>();
  private Effects effects;
  private int parameters;
  private int merges;

  private SymbolInterpreter(Tracer tracer, MethodCode code, List<Symbol> arguments) {
    super(ASM9);
    this.code = code;
    this.arguments = arguments;
    this.effects = new Effects(tracer, new Trace(code));
  }

  /** Null if the method is too large or malformed. */
  static @Nullable Trace trace(Tracer tracer, MethodCode code, List<Symbol> arguments) {
    if ((long) code.size() * (code.node().maxLocals + code.node().maxStack) > MOST_SLOTS) {
      return null;
    }
    try {
      SymbolInterpreter interpreter = new SymbolInterpreter(tracer, code, arguments);
      Frame<Slot>[] frames = interpreter.analyser().analyze(code.method().owner(), code.node());
      Trace trace = new Trace(code);
      interpreter.effects = new Effects(tracer, trace);
      for (int i = 0; i < frames.length; i++) {
        if (frames[i] != null && code.at(i).getOpcode() >= 0) {
          new Frame<>(frames[i]).execute(code.at(i), interpreter);
        }
      }
      return trace;
    } catch (AnalyzerException | RuntimeException | AssertionError malformed) {
      return null;
    }
  }

  private Analyzer<Slot> analyser() {
    return new Analyzer<>(this) {
      @Override
      protected Frame<Slot> newFrame(int locals, int stack) {
        return new FillingFrame(locals, stack);
      }

      @Override
      protected Frame<Slot> newFrame(Frame<? extends Slot> frame) {
        return new FillingFrame(frame.getLocals(), frame.getMaxStackSize()).init(frame);
      }
    };
  }

  /** A call can turn a fresh object into something else, as a copy, wherever the frame has it. */
  private final class FillingFrame extends Frame<Slot> {
    FillingFrame(int locals, int stack) {
      super(locals, stack);
    }

    @Override
    public void execute(AbstractInsnNode instruction, Interpreter<Slot> interpreter)
        throws AnalyzerException {
      super.execute(instruction, interpreter);
      effects.filled.forEach(
          (fresh, contents) -> {
            for (int i = 0; i < getLocals(); i++) {
              setLocal(i, getLocal(i).symbol.equals(fresh) ? new Slot(1, contents) : getLocal(i));
            }
            for (int i = 0; i < getStackSize(); i++) {
              setStack(i, getStack(i).symbol.equals(fresh) ? new Slot(1, contents) : getStack(i));
            }
          });
      effects.filled.clear();
    }
  }

  private static @Nullable Slot slot(@Nullable BasicValue type, Symbol symbol) {
    return type == null ? null : new Slot(type.getSize(), symbol);
  }

  @Override
  public @Nullable Slot newValue(@Nullable Type type) {
    return slot(types.newValue(type), Plain.UNKNOWN);
  }

  @Override
  public Slot newParameterValue(boolean isInstanceMethod, int local, Type type) {
    Symbol argument = arguments.get(parameters++);
    boolean isObject = type.getSort() >= Type.ARRAY;
    return new Slot(
        type.getSize(), isObject ? effects.cast(argument, type.getInternalName()) : argument);
  }

  @Override
  public @Nullable Slot newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    int opcode = instruction.getOpcode();
    Symbol symbol =
        switch (opcode) {
          case ACONST_NULL -> Plain.NULL;
          case ICONST_0, ICONST_1 -> zeroOrOne(code.indexOf(instruction), opcode == ICONST_1);
          case ICONST_M1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 -> new Constant(opcode - ICONST_0);
          case LCONST_0, LCONST_1 -> new Constant(opcode - LCONST_0);
          case BIPUSH, SIPUSH -> new Constant(((IntInsnNode) instruction).operand);
          case LDC -> effects.constant(((LdcInsnNode) instruction).cst);
          case GETSTATIC -> effects.read((FieldInsnNode) instruction, Plain.UNKNOWN);
          case NEW -> new Fresh(code.indexOf(instruction));
          default -> Plain.UNKNOWN;
        };
    return slot(types.newOperation(instruction), symbol);
  }

  /** A compiler makes a boolean of a comparison by jumping to a 0 or a 1. */
  private Symbol zeroOrOne(int index, boolean isOne) {
    Set<Condition> making = new LinkedHashSet<>();
    conditionsOfJumps.forEach(
        (jump, conditions) -> {
          int way = code.next(jump).stream().map(code::skipLabels).toList().indexOf(index);
          if (way >= 0) {
            conditions.forEach(each -> making.add((way == 0) == isOne ? each : each.negated()));
          }
        });
    int next = code.at(index + 1).getOpcode();
    boolean isResult = next < 0 || next == GOTO || next == IRETURN;
    return isResult && !making.isEmpty() ? new Truth(making) : new Constant(isOne ? 1 : 0);
  }

  @Override
  public Slot copyOperation(AbstractInsnNode instruction, Slot value) {
    return value;
  }

  @Override
  public @Nullable Slot unaryOperation(AbstractInsnNode instruction, Slot value)
      throws AnalyzerException {
    int opcode = instruction.getOpcode();
    Symbol operand = value.symbol;
    Symbol symbol = opcode >= I2L && opcode <= D2F ? operand : Plain.UNKNOWN;
    if (instruction instanceof JumpInsnNode) {
      jump(instruction, operand, opcode - (opcode >= IFNULL ? IFNULL : IFEQ), ZERO);
    }
    switch (opcode) {
      // A count down from the size goes on standing for it.
      case IINC -> symbol = operand.dependsOn(Symbol.ON_SIZE) ? operand : Plain.UNKNOWN;
      case CHECKCAST -> symbol = effects.cast(operand, ((TypeInsnNode) instruction).desc);
      case ANEWARRAY -> symbol = new Fresh(code.indexOf(instruction));
      case GETFIELD -> symbol = effects.read((FieldInsnNode) instruction, operand);
      case PUTSTATIC -> effects.write(place(instruction), Plain.UNKNOWN, operand);
      default -> {}
    }
    return slot(types.unaryOperation(instruction, BasicValue.INT_VALUE), symbol);
  }

  @Override
  public @Nullable Slot binaryOperation(AbstractInsnNode instruction, Slot left, Slot right)
      throws AnalyzerException {
    int opcode = instruction.getOpcode();
    Symbol symbol = Plain.UNKNOWN;
    if (opcode >= IADD && opcode <= DDIV) {
      symbol = Computed.of(left.symbol, "+-*/".charAt((opcode - IADD) / 4), right.symbol);
    } else if (opcode >= LCMP && opcode <= DCMPG) {
      symbol = Computed.of(left.symbol, '-', right.symbol);
    } else if (opcode >= ISHL && opcode <= LUSHR && right.symbol instanceof Constant bits) {
      Symbol factor = new Constant(Math.pow(2, bits.value()));
      symbol = Computed.of(left.symbol, opcode <= LSHL ? '*' : '/', factor);
    } else if (instruction instanceof JumpInsnNode) {
      jump(instruction, left.symbol, (opcode - IF_ICMPEQ) % 6, right.symbol);
    } else if (opcode == AALOAD) {
      symbol = effects.element(left.symbol);
    } else if (opcode == PUTFIELD) {
      effects.write(place(instruction), left.symbol, right.symbol);
    }
    BasicValue any = BasicValue.INT_VALUE;
    return slot(types.binaryOperation(instruction, any, any), symbol);
  }

  private void jump(AbstractInsnNode instruction, Symbol left, int relation, Symbol right) {
    Condition condition = new Condition(place(instruction), left, Relation.ofJump(relation), right);
    Set<Condition> conditions = new LinkedHashSet<>();
    if (left instanceof Truth truth && right.equals(ZERO)) {
      boolean onTrue = condition.relation() == Relation.UNEQUAL;
      truth.conditions().forEach(each -> conditions.add(onTrue ? each : each.negated()));
    } else if (mayMatter(left) || mayMatter(right)) {
      conditions.add(condition);
    }
    conditionsOfJumps.put(code.indexOf(instruction), conditions);
    conditions.forEach(each -> effects.decide(code.indexOf(instruction), each));
  }

  private static boolean mayMatter(Symbol symbol) {
    return symbol instanceof Symbol.Part
        || symbol instanceof Symbol.Found
        || symbol instanceof Symbol.Stored
        || symbol.dependsOn(Symbol.ON_SIZE | Symbol.ON_TIME)
        || (symbol instanceof Computed sum && (mayMatter(sum.left()) || mayMatter(sum.right())));
  }

  @Override
  public @Nullable Slot ternaryOperation(
      AbstractInsnNode instruction, Slot array, Slot index, Slot value) {
    if (instruction.getOpcode() == AASTORE) {
      effects.storeInArray(place(instruction), array.symbol, value.symbol);
    }
    return null;
  }

  @Override
  public @Nullable Slot naryOperation(AbstractInsnNode instruction, List<? extends Slot> values)
      throws AnalyzerException {
    List<Symbol> operands = values.stream().map(Slot::symbol).toList();
    Symbol symbol = Plain.UNKNOWN;
    if (instruction instanceof MethodInsnNode call) {
      symbol = new Calls(effects, place(call)).call(call, operands);
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      symbol = new Calls(effects, place(call)).link(call, operands);
    }
    return slot(types.naryOperation(instruction, List.of()), symbol);
  }

  @Override
  public void returnOperation(AbstractInsnNode instruction, Slot value, Slot expected) {
    effects.giveBack(place(instruction), value.symbol);
  }

  @Override
  public Slot merge(Slot one, Slot other) {
    if (++merges > MOST_MERGES) {
      throw new IllegalStateException("the symbols do not settle");
    }
    if (one.equals(other)) {
      return one;
    }
    return one.size == other.size
        ? new Slot(one.size, Symbol.either(one.symbol, other.symbol))
        : new Slot(1, new Symbol.Blend(Symbol.ON_OTHER));
  }

  private Place place(AbstractInsnNode instruction) {
    return new Place(code, code.indexOf(instruction));
  }
}
