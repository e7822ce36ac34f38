package app;

import ca.uhn.hl7v2.DefaultHapiContext;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Each request makes a context for one connection. The fix gives it an executor. */
public final class Workload {
  private final ExecutorService executor = Executors.newCachedThreadPool();
  private final boolean fixed;

  public Workload(boolean fixed) {
    this.fixed = fixed;
  }

  public void request(int i) {
    DefaultHapiContext context = new DefaultHapiContext();
    if (fixed) {
      context.setExecutorService(executor);
    }
    context.getExecutorService();
  }
}
