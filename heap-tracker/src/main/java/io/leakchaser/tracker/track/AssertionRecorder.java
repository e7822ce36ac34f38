package io.leakchaser.tracker.track;

import io.leakchaser.tracker.regions.Frame;
import io.leakchaser.tracker.regions.Owner;
import io.leakchaser.tracker.regions.Stacks;
import io.leakchaser.tracker.regions.ThreadState;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Records assertions, and receives the allocations that assertDiesBeforeAlloc waits for. */
public final class AssertionRecorder {
  private static final class Awaited extends WeakReference<Class<?>> {
    final Queue<Asserted> assertions = new ConcurrentLinkedQueue<>();
    volatile boolean hooked;

    Awaited(Class<?> type) {
      super(type);
    }
  }

  private final HookGate gate;
  private final Sites sites;
  private final RecordInbox inbox;
  private volatile Awaited[] awaited = {};

  AssertionRecorder(HookGate gate, Sites sites, RecordInbox inbox) {

    this.gate = gate;
    this.sites = sites;
    this.inbox = inbox;
  }

  /** For DIES_BEFORE_ALLOC, {@code other} is the class. */
  public void add(
      ThreadState thread,
      Asserted.Form form,
      Object object,
      @Nullable Object other,
      @Nullable String message) {
    String[] stack = Stacks.ofApiCall();
    Site site = sites.get(stack.length == 0 ? 0 : stack[0].hashCode());
    Frame frame = thread.top();
    Owner owner = frame == null ? null : frame.owner();
    Asserted assertion = new Asserted(object, form, other, message, site, owner);
    assertion.keepStack(stack);
    if (form == Asserted.Form.DIES_BEFORE_ALLOC && other instanceof Class<?> type) {
      gate.hearEverything();
      Awaited entry = awaited(type);
      if (!entry.hooked) {
        gate.hearConstructors(type);
        entry.hooked = true;
      }
      entry.assertions.add(assertion);
    }
    inbox.add(thread, assertion);
  }

  public void allocated(Object object) {
    for (Awaited entry : awaited) {
      if (entry.refersTo(object.getClass())) {
        for (Iterator<Asserted> waiting = entry.assertions.iterator(); waiting.hasNext(); ) {
          Asserted assertion = waiting.next();
          // A constructor may assert about its own object, whose allocation is reported only
          // afterwards.
          if (!assertion.refersTo(object)) {
            assertion.allocated = true;
            waiting.remove();
          }
        }
      }
    }
  }

  synchronized void forgetDead() {
    List<Awaited> kept = new ArrayList<>();
    for (Awaited entry : awaited) {
      entry.assertions.removeIf(Tracked::isCleared);
      if (!entry.refersTo(null)) {
        kept.add(entry);
      }
    }
    awaited = kept.toArray(new Awaited[0]);
  }

  private synchronized Awaited awaited(Class<?> type) {
    for (Awaited entry : awaited) {
      if (entry.refersTo(type)) {
        return entry;
      }
    }
    Awaited[] more = Arrays.copyOf(awaited, awaited.length + 1);
    more[awaited.length] = new Awaited(type);
    awaited = more;
    return more[more.length - 1];
  }
}
