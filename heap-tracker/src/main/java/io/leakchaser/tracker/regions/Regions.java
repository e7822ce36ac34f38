package io.leakchaser.tracker.regions;

import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.Warnings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Opens and closes transactions and shares. */
public final class Regions {
  private static final int DEEPEST = 1_000;
  private static final int MOST_IN_A_SHARE = 100;
  private static final String MISUSE = "region-misuse";

  private final Map<String, TransactionType> inferred = new ConcurrentHashMap<>();
  private final Map<String, TransactionType> checked = new ConcurrentHashMap<>();
  private final Clock clock;
  private final Tracking tracking;
  private final Warnings warnings;
  private final boolean sampling;
  private final List<RunningTest> tests = new CopyOnWriteArrayList<>();

  /** What regions need of the tracking of objects. */
  public interface Tracking {
    /** Whether the memory limit has room for another name. */
    boolean hasRoomForType();

    /** Returns once the hooks are in, if each of the new transactions' objects must be tracked. */
    void typeMade(boolean isFirst, boolean tracksEveryObject);

    /** Some objects go unjudged, so no check that answers for them is complete. */
    void lostObjects();
  }

  public Regions(Clock clock, Tracking tracking, Warnings warnings, boolean sampling) {
    this.clock = clock;
    this.tracking = tracking;
    this.warnings = warnings;
    this.sampling = sampling;
  }

  /** The losses are how often exact records had been lost before the test. */
  public RunningTest beginTest(ThreadState thread, boolean check, boolean alone, long losses) {
    RunningTest test = new RunningTest(tests, thread, check, alone, losses);
    tests.add(test);
    return test;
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
    Frame top = thread.top();
    // What the deepest frame owns may belong to any region inside it, so that must not be CHECK.
    boolean exact = !isTooDeep(top) && (check || isInCheckedTest(thread, name));
    if (top != null && top.depth >= DEEPEST) {
      return null;
    }
    TransactionType type = type(thread, name, exact);
    Frame same = top;
    while (same != null && same.type != type) {
      same = same.outer;
    }
    // An earlier call may have returned without closing its region.
    if (same == null || (!wholeMethod && !same.spansItsMethod && !Stacks.isCallerRecursive())) {
      warnIfNeverClosed(top, name);
      Frame outermost = new Frame(thread, type, identifier, null, true, sampling);
      outermost.spansItsMethod = wholeMethod;
      return push(outermost);
    }
    Frame owning = wholeMethod || same.owning.identifier == identifier ? same.owning : null;
    return owning != null && same == top
        ? null
        : push(new Frame(thread, type, identifier, owning, false, sampling));
  }

  public @Nullable Object enterShare(ThreadState thread) {
    return isTooDeep(thread.top()) && thread.isInShare()
        ? null
        : push(new Frame(thread, null, null, null, false, sampling));
  }

  private boolean isInCheckedTest(ThreadState thread, String transaction) {
    if (!tests.isEmpty()) {
      for (RunningTest test : tests) {
        if (test.isCheck() && test.causes(thread, transaction)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isTooDeep(@Nullable Frame outer) {
    if (outer == null || outer.depth + 1 < DEEPEST) {
      return false;
    }
    warnings.add(
        "regions-too-deep",
        "More than 1,000 regions were open on one thread, and the transactions beyond those were"
            + " judged only by growth. Is each region closed?");
    tracking.lostObjects();
    return true;
  }

  /** Only a warning, since a share may be meant to last as long as its thread. */
  private void warnIfNeverClosed(@Nullable Frame outer, String transaction) {
    if (outer != null && outer.type == null && ++outer.transactions == MOST_IN_A_SHARE) {
      warnings.add(
          MISUSE,
          transaction + " keeps running inside one share, which exempts it. Is that share closed?");
    }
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

  private Frame push(Frame frame) {
    frame.thread.push(frame);
    if (frame.type != null && !tests.isEmpty()) {
      for (RunningTest test : tests) {
        test.opened(frame, frame.type.name());
      }
    }
    return frame;
  }

  private void close(Frame frame) {
    Object identifier = frame.identifier;
    abandon(frame);
    if (frame.counted && frame.type != null) {
      frame.type.ended(identifier);
      clock.transactionEnded(frame.thread.stripe);
    }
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
