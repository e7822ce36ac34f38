package app;

import io.netty.channel.ChannelFutureListener;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;

/** Each request wants to fail if the connection closes. The fix removes its listener afterwards. */
public final class Workload {
  private final EmbeddedChannel connection = new EmbeddedChannel();
  private final boolean fixed;

  public Workload(boolean fixed) {
    this.fixed = fixed;
  }

  public void request(int i) {
    CompletableFuture<String> response = new CompletableFuture<>();
    ChannelFutureListener onClose =
        closed -> response.completeExceptionally(new ClosedChannelException());
    connection.closeFuture().addListener(onClose);
    connection.writeOutbound("GET /items/" + i);
    response.complete("200 " + connection.readOutbound());
    if (fixed) {
      connection.closeFuture().removeListener(onClose);
    }
  }
}
