package app;

import com.codahale.metrics.MetricRegistry;
import java.util.Random;

/** Each request records its size in one of four histograms. */
public final class Workload {
  private final MetricRegistry metrics = new MetricRegistry();
  private final Random random = new Random(1);

  public Workload(boolean fixed) {}

  public void request(int i) {
    metrics.histogram("size.route" + random.nextInt(4)).update(random.nextInt(10_000));
  }
}
