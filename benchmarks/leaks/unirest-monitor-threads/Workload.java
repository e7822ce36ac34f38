package app;

import com.mashape.unirest.http.Unirest;

/** Each request sets the timeouts and builds a call, which is never sent. The fix sets them once. */
public final class Workload {
  private final boolean fixed;
  private long total;

  public Workload(boolean fixed) {
    this.fixed = fixed;
    Unirest.setTimeouts(1_000, 5_000);
  }

  public void request(int i) {
    if (!fixed) {
      Unirest.setTimeouts(1_000, 5_000);
    }
    total += Unirest.get("http://localhost/orders").queryString("id", i).getUrl().length();
  }
}
