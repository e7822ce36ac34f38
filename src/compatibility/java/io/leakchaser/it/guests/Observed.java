package io.leakchaser.it.guests;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.mockito.Mockito;

/**
 * A leak in classes that other agents rewrite too. It prints whether those agents did their job.
 */
public final class Observed {
  public static final class Till {
    final List<Receipt> receipts = new ArrayList<>();

    @Transaction(mode = Mode.CHECK)
    int sell(int price) {
      receipts.add(price > 0 ? new Receipt(price) : new Receipt(0));
      return receipts.get(receipts.size() - 1).total();
    }
  }

  record Receipt(int total) {}

  private static final Till TILL = new Till();

  @SuppressWarnings("DirectInvocationOnMock") // That the mocks answer is what is tested.
  public static void main(String[] args) throws IOException {
    System.out.println("sold " + TILL.sell(3));
    // The check puts probes on Receipt, and each mock then has a class of ours rewritten again.
    System.out.println(LeakChaser.check().status());
    if (List.of(args).contains("mockito")) {
      Till till = Mockito.mock(Till.class);
      Receipt receipt = Mockito.mock(Receipt.class);
      Mockito.when(till.sell(1)).thenReturn(40);
      Mockito.when(receipt.total()).thenReturn(2);
      System.out.println("mocked " + (till.sell(1) + receipt.total()));
    }
    if (List.of(args).contains("opentelemetry")) {
      System.out.println("traced " + isTraced());
    }
    System.out.println("sold " + TILL.sell(4));
  }

  private static String isTraced() throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          boolean traced = exchange.getRequestHeaders().containsKey("traceparent");
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(String.valueOf(traced).getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      return Http.get(server.getAddress().getPort(), "/");
    } finally {
      server.stop(0);
    }
  }
}
