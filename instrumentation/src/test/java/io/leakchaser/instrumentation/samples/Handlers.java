package io.leakchaser.instrumentation.samples;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import javax.servlet.GenericServlet;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** An application's handlers for each framework. */
public final class Handlers {
  private Handlers() {}

  public static class Jakarta extends HttpServlet {
    @Override
    public void doGet(HttpServletRequest request, HttpServletResponse response) {}
  }

  public static class Javax extends GenericServlet {
    @Override
    public void service(ServletRequest request, ServletResponse response) {}
  }

  public static class Http implements HttpHandler {
    @Override
    public void handle(HttpExchange exchange) {}
  }

  public static class Netty extends SimpleChannelInboundHandler<String> {
    @Override
    public void channelRead0(ChannelHandlerContext context, String message) {}
  }

  public interface Orders {
    @GetMapping
    void list();
  }

  @RestController
  public static class Spring implements Orders {
    @GetMapping
    public void show() {}

    @Scheduled
    public void sweep() {}

    @Override
    public void list() {}

    public void assist() {}
  }

  public static class LookAlike {
    public void handle(HttpExchange exchange) {}
  }

  public static void serve(HttpExchange exchange) {}

  public static void lambdas() throws IOException {
    HttpHandler reference = Handlers::serve;
    reference.handle(null);
    HttpHandler lambda =
        exchange -> {
          throw new IOException();
        };
    lambda.handle(null);
  }
}
