package com.acme;

import io.leakchaser.junit.LeakTest;
import java.util.UUID;

class PoolTest {
  private final Pool pool = new Pool();

  @LeakTest
  void closingReleasesTheSession() {
    pool.open().close();
  }

  @LeakTest(repeat = 2_000)
  void lookupsDoNotPileUp() {
    pool.lookup(UUID.randomUUID().toString());
  }
}
