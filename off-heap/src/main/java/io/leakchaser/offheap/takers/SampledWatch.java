package io.leakchaser.offheap.takers;

import static io.leakchaser.hook.LeakChaserPools.BYTES;
import static io.leakchaser.hook.LeakChaserPools.HANDLE;
import static io.leakchaser.hook.LeakChaserPools.NUMBERS;
import static io.leakchaser.hook.LeakChaserPools.SITE;
import static io.leakchaser.hook.LeakChaserPools.WEIGHT;

import io.leakchaser.hook.LeakChaserPools;
import io.leakchaser.tracker.pools.CannotWatchException;
import io.leakchaser.tracker.pools.Taker;
import io.leakchaser.tracker.pools.TakerWatch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the native library's samples of one pool. */
final class SampledWatch implements TakerWatch {
  private final LeakChaserPools library;
  private final int pool;
  private boolean closed;

  private SampledWatch(LeakChaserPools library, int pool) {
    this.library = library;
    this.pool = pool;
  }

  static SampledWatch start(LeakChaserPools library, int pool) throws CannotWatchException {
    SampledWatch watch = new SampledWatch(library, pool);
    watch.standAsideIf(library.start(pool));
    return watch;
  }

  @Override
  public synchronized List<Taker> poll() throws CannotWatchException {
    if (closed) {
      throw new CannotWatchException("the watch has been closed");
    }
    standAsideIf(library.renew(pool));
    TakerSums sums = new TakerSums();
    Map<Integer, TakingSite> sites = new HashMap<>();
    long[] sample = new long[NUMBERS];
    for (int at = 0; (at = library.next(pool, at, sample)) >= 0; ) {
      TakingSite site = sites.computeIfAbsent((int) sample[SITE], this::site);
      if (site != null && belongsToPool(site)) {
        Long handle = pool == LeakChaserPools.BUFFERS ? null : sample[HANDLE];
        sums.add(site, handle, sample[BYTES], sample[WEIGHT]);
      }
    }
    return sums.takers();
  }

  private @Nullable TakingSite site(int number) {
    String text = library.site(pool, number);
    return text == null ? null : TakingSite.parse(text);
  }

  private boolean belongsToPool(TakingSite site) {
    return !site.isAgents() && !(pool == LeakChaserPools.MALLOC && site.isDirectMemory());
  }

  private void standAsideIf(@Nullable String obstacle) throws CannotWatchException {
    if (obstacle != null) {
      close();
      throw new CannotWatchException(obstacle);
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      library.stop(pool);
    }
  }
}
