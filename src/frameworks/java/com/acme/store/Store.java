package com.acme.store;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot application with JPA, whose controller can forget to end a payment. */
@SpringBootConfiguration
@EnableAutoConfiguration(
    excludeName = {
      "org.springframework.boot.autoconfigure.jms.activemq.ActiveMQAutoConfiguration",
      "org.springframework.boot.autoconfigure.quartz.QuartzAutoConfiguration"
    })
@EnableJpaRepositories(considerNestedRepositories = true)
@RestController
public class Store {
  private final Map<Long, Payment> pending = new ConcurrentHashMap<>();
  private final AtomicLong orders = new AtomicLong();

  @Entity(name = "Product")
  public static class Product {
    @Id public Long id;
    public String name;
  }

  public interface Products extends JpaRepository<Product, Long> {
    List<Product> findByName(String name);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Payment(byte[] receipt) {}

  @GetMapping("/buy/{forgetEvery}")
  public String buy(@PathVariable("forgetEvery") int forgetEvery) {
    long order = orders.incrementAndGet();
    pending.put(order, new Payment(new byte[500]));
    if (forgetEvery == 0 || order % forgetEvery != 0) {
      pending.remove(order);
    }
    return "thanks";
  }
}
