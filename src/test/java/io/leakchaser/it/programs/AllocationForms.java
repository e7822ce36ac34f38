package io.leakchaser.it.programs;

import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * Every way to create an object. Each runs until it is compiled, and only its last object is kept.
 */
public final class AllocationForms {
  private static final int CALLS = 3_000;

  public static void main(String[] args) throws Exception {
    Scenarios.create(AllocationForms.class);
    Scenarios.serve(0, CALLS);
    Checks.last();
  }

  static final class New implements Scenarios.Repeated {
    @Reported(count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = new Item();
    }
  }

  static final class PrimitiveArray implements Scenarios.Repeated {
    @Reported(type = int[].class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = new int[4];
    }
  }

  static final class ObjectArray implements Scenarios.Repeated {
    @Reported(type = Item[].class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = new Item[4];
    }
  }

  static final class MultiArray implements Scenarios.Repeated {
    @Reported(type = void.class)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = new int[2][3];
    }
  }

  static final class ArrayClone implements Scenarios.Repeated {
    final long[] original = new long[4];

    @Reported(type = long[].class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = original.clone();
    }
  }

  static final class ObjectClone implements Scenarios.Repeated {
    static final class Sheep implements Cloneable {
      Object copy() throws CloneNotSupportedException {
        return clone();
      }
    }

    final Sheep original = new Sheep();

    @Reported(type = Sheep.class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) throws Exception {
      kept = original.copy();
    }
  }

  static final class ReflectiveConstructor implements Scenarios.Repeated {
    @Reported(count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) throws Exception {
      kept = Item.class.getConstructor().newInstance();
    }
  }

  static final class ReflectiveArray implements Scenarios.Repeated {
    @Reported(type = Item[].class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = Array.newInstance(Item.class, 4);
    }
  }

  static final class ConstructorReference implements Scenarios.Repeated {
    final Supplier<Item> factory = Item::new;

    @Reported(count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = factory.get();
    }
  }

  static final class CapturingLambda implements Scenarios.Repeated {
    @Reported(type = void.class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = (IntSupplier) () -> i;
    }
  }

  static final class Concatenation implements Scenarios.Repeated {
    @Reported(type = String.class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = "item " + i;
    }
  }

  @SuppressWarnings("UnnecessaryStringBuilder") // The JIT rewrites this very form.
  static final class StringBuilding implements Scenarios.Repeated {
    @Reported(type = String.class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = new StringBuilder().append("item ").append(i).toString();
    }
  }

  static final class CopyOf implements Scenarios.Repeated {
    final Item[] original = new Item[4];

    @Reported(type = Item[].class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = Arrays.copyOf(original, 6);
    }
  }

  static final class CopyOfRange implements Scenarios.Repeated {
    final Item[] original = new Item[4];

    @Reported(type = Item[].class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = Arrays.copyOfRange(original, 1, 3);
    }
  }

  static final class CopyOfPrimitives implements Scenarios.Repeated {
    final byte[] original = new byte[4];

    @Reported(type = byte[].class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = Arrays.copyOf(original, 6);
    }
  }

  static final class IntegerBoxing implements Scenarios.Repeated {
    @Reported(type = Integer.class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = 1_000 + i;
    }
  }

  static final class DoubleBoxing implements Scenarios.Repeated {
    @Reported(type = Double.class, count = 1)
    Object kept;

    @Override
    @Transaction(mode = Mode.CHECK)
    public void request(int i) {
      kept = 0.5 * i;
    }
  }
}
