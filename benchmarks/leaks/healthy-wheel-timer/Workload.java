package app;

import io.netty.util.HashedWheelTimer;
import io.netty.util.Timeout;
import java.util.concurrent.TimeUnit;

/** Each request sets a timeout of an hour and cancels it when done. */
public final class Workload {
  private final HashedWheelTimer timer = new HashedWheelTimer(10, TimeUnit.MILLISECONDS);
  private long total;

  public Workload(boolean fixed) {}

  public void request(int i) {
    StringBuilder reply = new StringBuilder();
    Timeout timeout = timer.newTimeout(expired -> reply.append("late"), 1, TimeUnit.HOURS);
    total += reply.append(String.format("reply %08d", i)).length();
    timeout.cancel();
  }
}
