package com.acme.work;

import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;

/** Routes with a lambda and with a method reference. */
public final class VertxWork {
  private VertxWork() {}

  public static void main(String[] args) throws Exception {
    Vertx vertx = Vertx.vertx();
    Router router = Router.router(vertx);
    router.get("/orders").handler(VertxWork::list);
    router
        .get("/ping")
        .handler(
            context -> {
              context.end();
              Work.done();
            });
    int port =
        vertx
            .createHttpServer()
            .requestHandler(router)
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .get()
            .actualPort();
    for (int i = 0; i < Work.CALLS; i++) {
      Work.get(port, i % 2 == 0 ? "/orders" : "/ping");
    }
    Work.exitWhenDone();
  }

  private static void list(RoutingContext context) {
    context.end();
    Work.done();
  }
}
