package app;

import reactor.core.Disposable;
import reactor.core.publisher.Sinks;

/** Each request listens for the connection's shutdown while it runs, and cancels afterwards. */
public final class Workload {
  private final Sinks.One<String> shutdown = Sinks.one();

  public Workload(boolean fixed) {}

  public void request(int i) {
    StringBuilder reply = new StringBuilder("reply ").append(i);
    Disposable listening = shutdown.asMono().subscribe(reply::append);
    listening.dispose();
  }
}
