// expect: silent | args: healthy 90
// expect: leak io.vertx.core.eventbus.impl.EventBusImpl.handlerMap | args: leaky 90
// libraries: io.vertx:vertx-web:4.5.11 com.fasterxml.jackson.core:jackson-databind:2.16.1
package quotes;

import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.MessageConsumer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.SessionHandler;
import io.vertx.ext.web.sstore.LocalSessionStore;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/**
 * Vert.x with an event bus and sessions that last half an hour. When leaky, a quote for an unknown
 * product, one in 20, leaves its reply consumer registered.
 */
public final class Quotes {
  private final EventBus bus;
  private final boolean leaky;

  private Quotes(EventBus bus, boolean leaky) {
    this.bus = bus;
    this.leaky = leaky;
  }

  public static void main(String[] args) throws Exception {
    Vertx vertx = Vertx.vertx();
    Quotes quotes = new Quotes(vertx.eventBus(), args[0].equals("leaky"));
    vertx.eventBus().<JsonObject>consumer("pricing", asked -> quotes.price(asked.body()));
    Router router = Router.router(vertx);
    router.get("/login").handler(SessionHandler.create(LocalSessionStore.create(vertx)));
    router
        .get("/login")
        .handler(
            request -> {
              request.session().put("user", UUID.randomUUID().toString());
              request.end("welcome");
            });
    router.get("/quote/:product").handler(quotes::quote);
    int port =
        vertx
            .createHttpServer()
            .requestHandler(router)
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .get()
            .actualPort();
    drive(port, Integer.parseInt(args[1]), n -> n % 10 == 3 ? "/login" : "/quote/" + n % 20);
    System.exit(0);
  }

  private void price(JsonObject asked) {
    int product = asked.getInteger("product");
    bus.send(asked.getString("replyTo"), new JsonObject().put("cents", product * 199));
  }

  private void quote(RoutingContext request) {
    String address = UUID.randomUUID().toString();
    MessageConsumer<JsonObject> replies = bus.consumer(address);
    replies.handler(
        reply -> {
          boolean known = reply.body().getInteger("cents") > 0;
          request.response().setStatusCode(known ? 200 : 404).end(reply.body().encode());
          if (known || !leaky) {
            replies.unregister();
          }
        });
    bus.send(
        "pricing",
        new JsonObject()
            .put("product", Integer.parseInt(request.pathParam("product")))
            .put("replyTo", address));
  }

  /** Sends 100 requests a second from two threads, and says WRONG if one fails. */
  static void drive(int port, int seconds, LongFunction<String> path) throws InterruptedException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    AtomicLong count = new AtomicLong();
    Runnable send =
        () -> {
          URI uri = URI.create("http://127.0.0.1:" + port + path.apply(count.incrementAndGet()));
          try {
            int status =
                client
                    .send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString())
                    .statusCode();
            if (status >= 500) {
              System.out.println("WRONG status " + status);
            }
          } catch (IOException | InterruptedException e) {
            System.out.println("WRONG " + e);
          }
        };
    ScheduledExecutorService load = Executors.newScheduledThreadPool(2);
    load.scheduleAtFixedRate(send, 0, 20, TimeUnit.MILLISECONDS);
    load.scheduleAtFixedRate(send, 10, 20, TimeUnit.MILLISECONDS);
    TimeUnit.SECONDS.sleep(seconds);
    load.shutdown();
    load.awaitTermination(1, TimeUnit.MINUTES);
  }
}
