package com.acme.shop;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** A shop on the JDK's own server, with a class for one handler and a lambda for the other. */
public final class JdkShop implements HttpHandler {
  public static void main(String[] args) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", new JdkShop());
    server.createContext("/ping", exchange -> answer(exchange));
    server.start();
    Console.serve(server.getAddress().getPort());
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Audit.INSTANCE.login(exchange.getRequestURI().getPath());
    answer(exchange);
  }

  private static void answer(HttpExchange exchange) throws IOException {
    exchange.sendResponseHeaders(200, -1);
    exchange.close();
  }
}
