package io.leakchaser.it.programs;

import io.leakchaser.LeakChaser;
import io.leakchaser.Transaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Leaks in one of 21 requests, checks, and ends with its input. Its argument makes the leak
 * "faster", "mirrored" in a second holder, "joined" by a second leak, or "fixed".
 */
public final class KnownLeak {
  public static final String HOLDER = KnownLeak.class.getName() + ".orders";
  public static final String MIRROR = Index.class.getName() + ".byNumber";
  public static final String SECOND = Index.class.getName() + ".receipts";

  private static final List<Order> orders = new ArrayList<>();

  static final class Order {
    final byte[] lines = new byte[1_000];
  }

  static final class Index {
    static final Map<Integer, Order> byNumber = new HashMap<>();
    static final List<long[]> receipts = new ArrayList<>();
  }

  public static void main(String[] args) throws IOException {
    for (int i = 0; i < 6_300; i++) {
      request(i, args[0]);
    }
    System.out.println("findings: " + LeakChaser.check().findings().size());
    System.in.readAllBytes();
  }

  @Transaction
  static void request(int number, String variant) {
    if (variant.equals("faster") || (number % 21 == 0 && !variant.equals("fixed"))) {
      Order order = new Order();
      orders.add(order);
      if (variant.equals("mirrored")) {
        Index.byNumber.put(number, order);
      } else if (variant.equals("joined")) {
        Index.receipts.add(new long[100]);
      }
    }
  }
}
