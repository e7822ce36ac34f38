package io.leakchaser.hook;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Unsafe and modelled classes call. It is defined only if an option asks for it, and this
 * instance leaves everything to the JDK.
 */
@SuppressWarnings("NonFinalStaticField") // The agent's static state is in its hooks.
public class LeakChaserNativeHook {
  public static volatile LeakChaserNativeHook listener = new LeakChaserNativeHook();

  public static long allocateMemory(long bytes) {
    return listener.allocate(bytes);
  }

  public static long reallocateMemory(long address, long bytes) {
    return listener.reallocate(address, bytes);
  }

  public static boolean freeMemory(long address) {
    return listener.free(address);
  }

  public static void acquiredHandle(long handle, String acquirer) {
    listener.acquired(handle, acquirer);
  }

  public static void releasingHandle(long handle) {
    listener.releasing(handle);
  }

  public static @Nullable Object callPeer(Class<?> owner, String method, Object[] arguments)
      throws Throwable {
    return listener.peer(owner, method, arguments);
  }

  public static @Nullable Map<String, Object> checkGuards() {
    return listener.guards();
  }

  /** Returns 0 to let Unsafe do it. */
  public long allocate(long bytes) {
    return 0;
  }

  /** Returns 0 to let Unsafe do it. */
  public long reallocate(long address, long bytes) {
    return 0;
  }

  /** Returns false to let Unsafe do it. */
  public boolean free(long address) {
    return false;
  }

  public void acquired(long handle, String acquirer) {}

  public void releasing(long handle) {}

  /** The method is the real one's name and descriptor. */
  public @Nullable Object peer(Class<?> owner, String method, Object[] arguments) throws Throwable {
    throw new UnsatisfiedLinkError(method);
  }

  /** The report on the guards, or null if there are none. */
  public @Nullable Map<String, Object> guards() {
    return null;
  }
}
