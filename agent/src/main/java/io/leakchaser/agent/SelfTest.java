package io.leakchaser.agent;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.hook.LeakChaserListener;
import java.util.ArrayList;
import java.util.Iterator;

/** Proves that hooks fire in the JDK's code, without which every report would be empty. */
final class SelfTest extends LeakChaserListener {
  private final Thread thread = Thread.currentThread();
  private boolean heard;

  /** Leaves the hook unarmed, and with this listener. */
  static boolean passes() {
    SelfTest test = new SelfTest();
    LeakChaserHook.listener = test;
    LeakChaserHook.armed = true;
    try {
      return new ArrayList<>().iterator() != null && test.heard;
    } finally {
      LeakChaserHook.armed = false;
    }
  }

  @Override
  public void allocated(Object object, int site) {
    heard |= Thread.currentThread() == thread && object instanceof Iterator;
  }
}
