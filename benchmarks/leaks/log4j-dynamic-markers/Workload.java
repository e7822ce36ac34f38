package app;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.BasicMarkerFactory;

/** Each request logs with its trace id as a marker. The fix makes the id an argument. */
public final class Workload {
  private final Logger log = LoggerFactory.getLogger(Workload.class);
  private final BasicMarkerFactory markers = new BasicMarkerFactory();
  private final boolean fixed;

  public Workload(boolean fixed) {
    this.fixed = fixed;
  }

  public void request(int i) {
    String trace = "trace-" + i;
    log.info(markers.getDetachedMarker(fixed ? "request" : trace), "handled {}", trace);
  }
}
