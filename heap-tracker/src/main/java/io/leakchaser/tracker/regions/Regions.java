package io.leakchaser.tracker.regions;

import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.Warnings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Opens and closes transactions and shares. */
public final class Regions {
  private static final int DEEPEST = 1_000;
  private static final String MISUSE = "region-misuse";

  private final Map<String, TransactionType> inferred = new ConcurrentHashMap<>();
  private final Map<String, TransactionType> checked = new ConcurrentHashMap<>();
  private final Clock clock;
  private final Tracking tracking;
  private final Warnings warnings;
  private final boolean sampling;
  private final LeakTests tests = new LeakTests();

  /** What regions need of the tracking of objects. */
  public interface Tracking {
    /** Whether the memory limit has room for another name. */
    boolean hasRoomForType();

    /** Returns once the hooks are in, if each of the new transactions' objects must be tracked. */
    void typeMade(boolean isFirst, boolean tracksEveryObject);
  }

  public Regions(Clock clock, Tracking tracking, Warnings warnings, boolean sampling) {
    this.clock = clock;
    this.tracking = tracking;
    this.warnings = warnings;
    this.sampling = sampling;
  }

  /** The losses are how often exact records had been lost before the test. */
  public RunningTest beginTest(ThreadState thread, boolean check, boolean alone, long losses) {
    return tests.begin(new RunningTest(tests, thread, check, alone, losses));
  }

  public void nameNext(ThreadState thread, String name) {
    thread.nextTransactionName = name;
  }

  /** Returns the token that ends it. A null name stands for the method that called the API. */
  public @Nullable Object enterTransaction(
      ThreadState thread, @Nullable String name, boolean check, @Nullable Object identifier) {
    boolean wholeMethod = name != null;
    if (name == null) {
      name = thread.nextTransactionName == null ? Stacks.caller() : thread.nextTransactionName;
      thread.nextTransactionName = null;
    }
    TransactionType type = type(thread, name, check || tests.checksOn(thread, name));
    Frame top = thread.top();
    Frame same = top;
    while (same != null && same.type != type) {
      same = same.outer;
    }
    // Regions that one method nests on purpose differ from a recursion by their identifiers.
    boolean recursive = same != null && (wholeMethod || same.owning.identifier == identifier);
    if (recursive && same == top) {
      return null;
    }
    Frame owning = same != null && recursive ? same.owning : null;
    return push(thread, new Frame(thread, type, identifier, owning, same == null, sampling));
  }

  public @Nullable Object enterShare(ThreadState thread) {
    return push(thread, new Frame(thread, null, null, null, false, sampling));
  }

  /** Returns whether a CHECK transaction ended. */
  public boolean exit(ThreadState thread, Object token) {
    if (!(token instanceof Frame frame) || frame.closed) {
      return false;
    }
    if (frame.thread != thread) {
      warnings.add(MISUSE, describe(frame) + " was closed by another thread than opened it");
    } else if (thread.top() != frame) {
      warnings.add(
          MISUSE,
          describe(frame) + " was closed out of order, which closed the regions inside it too");
      for (Frame inner = thread.top(); inner != null && inner != frame; inner = thread.top()) {
        close(inner);
      }
    }
    close(frame);
    thread.top();
    return frame.isCheck();
  }

  /** Closes a region with next to no stack or heap, after {@link #exit} has run out of them. */
  public static void abandon(Object token) {
    if (token instanceof Frame frame) {
      frame.closed = true;
      frame.identifier = null;
      if (frame.owner != null && frame.owning == frame) {
        frame.owner.ended = true;
      }
    }
  }

  public List<TransactionType> types() {
    List<TransactionType> types = new ArrayList<>(inferred.values());
    types.addAll(checked.values());
    types.sort(Comparator.comparing(TransactionType::name));
    return types;
  }

  private @Nullable Frame push(ThreadState thread, Frame frame) {
    if (frame.depth > DEEPEST) {
      warnings.add(MISUSE, describe(frame) + " is nested over 1,000 deep; is it ever closed?");
      return null;
    }
    thread.push(frame);
    tests.opened(frame);
    return frame;
  }

  private void close(Frame frame) {
    frame.closed = true;
    if (frame.owner != null && frame.owning == frame) {
      frame.owner.ended = true;
    }
    if (frame.counted && frame.type != null) {
      frame.type.ended(frame.identifier);
      clock.transactionEnded(frame.thread.stripe);
    }
    frame.identifier = null;
  }

  private TransactionType type(ThreadState thread, String name, boolean check) {
    TransactionType type = thread.lastType;
    if (type == null || type.isCheck() != check || !type.name().equals(name)) {
      Map<String, TransactionType> types = check ? checked : inferred;
      type = types.get(name);
      if (type == null) {
        type = register(types, tracking.hasRoomForType() ? name : "(others)", check);
      }
      thread.lastType = type;
    }
    return type;
  }

  private TransactionType register(Map<String, TransactionType> types, String name, boolean check) {
    tracking.typeMade(inferred.isEmpty() && checked.isEmpty(), check || !sampling);
    TransactionType type = new TransactionType(name, check, clock);
    TransactionType first = types.putIfAbsent(name, type);
    return first == null ? type : first;
  }

  private static String describe(Frame frame) {
    return frame.type == null ? "A share" : "Transaction " + frame.type.name();
  }
}
