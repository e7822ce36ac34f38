package io.leakchaser.offheap;

import io.leakchaser.hook.LeakChaserNativeHook;
import io.leakchaser.offheap.memory.Blocks;
import io.leakchaser.offheap.memory.Guards;
import io.leakchaser.tracker.run.AgentThread;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Passes the calls of the native hook to the tables of blocks, the guards and the peers. */
final class NativeListener extends LeakChaserNativeHook {
  /** Anything larger is left to Unsafe to refuse, as adding zones to it might overflow. */
  private static final long LARGEST = 1L << 60;

  /** The listener of an agent that was stopped. Blocks that it guarded may still be in use. */
  private final LeakChaserNativeHook earlier;

  private final UnsafeMemory memory;
  private final Blocks blocks;
  private final Blocks handles;
  private final @Nullable GuardReports guardReports;
  private final @Nullable Guards guards;
  private final Peers peers;
  private volatile boolean stopped;

  /** The agent's thread turns this into a warning, since a hook must not build a message. */
  volatile @Nullable Throwable failure;

  NativeListener(
      LeakChaserNativeHook earlier,
      UnsafeMemory memory,
      Blocks blocks,
      Blocks handles,
      @Nullable GuardReports guardReports,
      Peers peers) {
    this.earlier = earlier;
    this.memory = memory;
    this.blocks = blocks;
    this.handles = handles;
    this.guardReports = guardReports;
    this.peers = peers;
    guards = guardReports == null ? null : guardReports.guards;
  }

  /** From now on it only takes back the guarded blocks, whose addresses the JDK cannot free. */
  void stop() {
    stopped = true;
  }

  @Override
  public long allocate(long bytes) {
    // A walk keeps its tables off the heap, and those are not the application's.
    if (stopped || bytes <= 0 || bytes > LARGEST || Thread.currentThread() instanceof AgentThread) {
      return 0;
    }
    long address;
    try {
      address = guards == null ? memory.allocate(bytes) : guards.allocate(bytes);
    } catch (RuntimeException | Error e) {
      failure = e;
      return 0;
    }
    return tracked(blocks, address, bytes, null);
  }

  @Override
  public long reallocate(long address, long bytes) {
    if (address == 0) {
      return allocate(bytes);
    }
    // Unsafe frees the block for a size of 0, and refuses a negative one.
    if (bytes <= 0) {
      return 0;
    }
    if (guards != null && guards.owns(address)) {
      blocks.freed(address);
      long moved = bytes > LARGEST ? 0 : guards.reallocate(address, bytes);
      if (moved == 0) {
        throw new OutOfMemoryError("Unable to allocate " + bytes + " bytes");
      }
      return tracked(blocks, moved, bytes, null);
    }
    long moved = earlier.reallocate(address, bytes);
    if (moved != 0 || stopped || bytes > LARGEST) {
      return moved;
    }
    blocks.freed(address);
    return tracked(blocks, memory.reallocate(address, bytes), bytes, null);
  }

  @Override
  public boolean free(long address) {
    blocks.freed(address);
    return (guards != null && guards.free(address)) || earlier.free(address);
  }

  @Override
  public void acquired(long handle, String acquirer) {
    if (handle != -1) {
      tracked(handles, handle, 0, acquirer);
    }
  }

  @Override
  public void releasing(long handle) {
    handles.freed(handle);
  }

  private long tracked(Blocks books, long address, long bytes, @Nullable String acquirer) {
    try {
      if (address != 0 && !stopped) {
        books.allocated(address, bytes, acquirer);
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    }
    return address;
  }

  @Override
  public @Nullable Object peer(Class<?> owner, String method, Object[] arguments) throws Throwable {
    return peers.call(owner, method, arguments);
  }

  @Override
  public @Nullable Map<String, Object> guards() {
    return guardReports == null || stopped ? null : guardReports.onRequest();
  }
}
