package com.acme.shop;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A controller that answers in JSON, and a scheduled job. With -Dleak=true, both leak. */
@EnableAutoConfiguration
@EnableScheduling
@RestController
public class SpringShop {
  private final Deque<Price> prices = new ArrayDeque<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Price(Instant at, long[] cents) {}

  public record Order(long id, List<String> items) {}

  public static void main(String[] args) throws IOException {
    ConfigurableApplicationContext context =
        SpringApplication.run(SpringShop.class, "--server.address=127.0.0.1", "--server.port=0");
    Console.serve(context.getEnvironment().getRequiredProperty("local.server.port", int.class));
  }

  @GetMapping("/orders/{id}")
  public Order order(@PathVariable("id") long id) {
    Audit.INSTANCE.login("order " + id);
    return new Order(id, List.of("tea", "cup " + id));
  }

  @Scheduled(fixedDelay = 2)
  public void refreshPrices() {
    prices.add(new Price(Instant.now(), new long[16]));
    if (!Boolean.getBoolean("leak") && prices.size() > 10) {
      prices.remove();
    }
  }
}
