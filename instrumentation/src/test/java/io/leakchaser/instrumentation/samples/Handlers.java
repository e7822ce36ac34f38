package io.leakchaser.instrumentation.samples;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.StreamObserver;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import javax.servlet.GenericServlet;
import javax.servlet.ServletRequest;
import javax.servlet.ServletResponse;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestMethod;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.service.annotation.GetExchange;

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

  @Retention(RetentionPolicy.RUNTIME)
  @RequestMapping(
      method = RequestMethod.GET,
      produces = {"application/json", "text/json"})
  @interface GetJson {}

  @Retention(RetentionPolicy.RUNTIME)
  @GetJson
  @interface GetPrice {}

  @Retention(RetentionPolicy.RUNTIME)
  @RestController
  @interface JsonService {}

  public interface Prices {
    @GetExchange
    void list();
  }

  @JsonService
  public static class Composed implements Prices {
    @GetPrice
    public void show() {}

    @Override
    public void list() {}

    @Scheduled(cron = "0 0 * * * *")
    @Scheduled(fixedDelay = 1)
    @GetJson
    public void sweep() {}
  }

  @RestController
  public abstract static class BaseController {
    @GetMapping
    public abstract void list();
  }

  public static class Bare extends BaseController {
    @Override
    public void list() {}
  }

  public interface PetApi {
    @GET
    void find();
  }

  public static class Pets implements PetApi {
    @Override
    public void find() {}

    @POST
    public void add() {}
  }

  public static class Jms implements MessageListener {
    @Override
    public void onMessage(Message message) {}
  }

  public static class Vertx implements Handler<RoutingContext> {
    @Override
    public void handle(RoutingContext context) {}
  }

  public static class Grpc extends HealthGrpc.HealthImplBase {
    @Override
    public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> responses) {}

    public void assist(StreamObserver<HealthCheckResponse> responses) {}
  }

  public static class Lambdas {
    public void route() {
      Handler<RoutingContext> handler = context -> {};
      handler.handle(null);
    }

    public void listen() {
      MessageListener listener = message -> {};
      listener.onMessage(null);
    }

    public void others(HttpExchange exchange) {
      Handler<String> callback = text -> {};
      callback.handle("");
      Runnable later = () -> serve(exchange);
      later.run();
    }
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
