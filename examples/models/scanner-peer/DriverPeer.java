import io.leakchaser.model.Peer;
import java.util.HashMap;
import java.util.Map;

/** Stands in for the driver. Every tenth page is blank. */
@Peer("Driver")
public class DriverPeer {
  private static final Map<Long, Integer> pages = new HashMap<>();
  private static long jobs;

  /** Replaces the static initialiser, which would load the library. */
  public static void $clinit() {}

  public static long open(int page) {
    pages.put(++jobs, page);
    return jobs;
  }

  public static int ink(long job) {
    return pages.get(job) % 10;
  }

  public static void close(long job) {
    pages.remove(job);
  }
}
