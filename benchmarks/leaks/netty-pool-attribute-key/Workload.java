package app;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.pool.AbstractChannelPoolHandler;
import io.netty.channel.pool.ChannelPoolHandler;
import io.netty.channel.pool.SimpleChannelPool;

/** Each request makes a channel pool and closes it without connecting. */
public final class Workload {
  private final Bootstrap bootstrap = new Bootstrap();
  private final ChannelPoolHandler handler =
      new AbstractChannelPoolHandler() {
        @Override
        public void channelCreated(Channel channel) {}
      };

  public Workload(boolean fixed) {}

  public void request(int i) {
    new SimpleChannelPool(bootstrap, handler).close();
  }
}
