package com.acme.store;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;

import io.leakchaser.junit.LeakTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.web.servlet.AutoConfigureMockMvc;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.test.web.servlet.MockMvc;

/** Leak tests as a user writes them, with Spring's defaults. Some leak. */
@SpringBootTest(
    webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
    properties = {"server.address=127.0.0.1", "logging.level.root=WARN"})
@AutoConfigureMockMvc
@TestMethodOrder(MethodOrderer.MethodName.class)
public class StoreTests {
  @Autowired MockMvc mvc;
  @Autowired TestRestTemplate client;
  @Autowired Store.Products products;

  @LeakTest
  void aColdQuery() {
    products.findByName("tea");
  }

  @LeakTest(repeat = 2_000)
  void aRepeatedQuery() {
    products.findByName("tea");
  }

  @LeakTest(repeat = 2_000)
  void healthyThroughMockMvc() throws Exception {
    mvc.perform(get("/buy/0"));
  }

  @LeakTest(repeat = 2_000)
  void healthyThroughThePort() {
    client.getForObject("/buy/0", String.class);
  }

  @LeakTest(repeat = 2_000)
  void leaksRarelyThroughMockMvc() throws Exception {
    mvc.perform(get("/buy/20"));
  }

  @LeakTest(repeat = 2_000)
  void leaksRarelyThroughThePort() {
    client.getForObject("/buy/20", String.class);
  }

  @LeakTest(repeat = 2_000)
  void stillHealthyAfterThoseThatLeaked() throws Exception {
    mvc.perform(get("/buy/0"));
  }
}
