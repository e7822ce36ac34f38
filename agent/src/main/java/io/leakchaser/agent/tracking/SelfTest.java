package io.leakchaser.agent.tracking;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.hook.LeakChaserListener;
import java.util.ArrayList;
import java.util.Iterator;

/**
 * Checks that the allocation hooks work in the JDK's code, without which every report would be
 * empty.
 */
public final class SelfTest extends LeakChaserListener {
  private final Thread thread = Thread.currentThread();
  private boolean heard;

  /** The hook must be armed, and is left with this listener. */
  public static boolean passes() {
    SelfTest test = new SelfTest();
    LeakChaserHook.listener = test;
    return new ArrayList<>().iterator() != null && test.heard;
  }

  @Override
  public void allocated(Object object, int site) {
    heard |= Thread.currentThread() == thread && object instanceof Iterator;
  }
}
