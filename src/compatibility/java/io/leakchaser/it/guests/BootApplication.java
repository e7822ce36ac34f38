package io.leakchaser.it.guests;

import io.leakchaser.LeakChaser;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot service that keeps something of each request, and is its own client. */
@EnableAutoConfiguration
@RestController
public class BootApplication {
  private final Queue<byte[]> audit = new ConcurrentLinkedQueue<>();

  @GetMapping("/order")
  public String order() {
    audit.add(new byte[200]);
    return "1";
  }

  public static void main(String[] args) throws IOException {
    String[] settings = {"--server.address=" + Http.LOOPBACK, "--server.port=0"};
    try (var context = SpringApplication.run(BootApplication.class, settings)) {
      int port = Integer.parseInt(context.getEnvironment().getProperty("local.server.port"));
      int orders = 0;
      for (int i = 0; i < 2_000; i++) {
        orders += Integer.parseInt(Http.get(port, "/order"));
      }
      System.out.println(orders + " orders, " + LeakChaser.check().status());
    }
  }
}
