package io.leakchaser.examples;

import io.leakchaser.Transaction;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;

/** After the SPECjbb case: orders are filed in a tree, and stay there once they are delivered. */
public final class OrderTree {
  private static final int BACKLOG = 30;
  private static final District district = new District();

  private OrderTree() {}

  public static void main(String[] args) {
    boolean fixed = Arguments.isFixed(args);
    for (int i = 0; i < 20_000; i++) {
      newOrder(i);
      if (district.undelivered.size() > BACKLOG) {
        deliver(fixed);
      }
    }
  }

  @Transaction
  private static void newOrder(int number) {
    Order order = new Order(number, 1 + number % 10);
    district.orders.put(number, order);
    district.undelivered.add(order);
  }

  @Transaction
  private static void deliver(boolean fixed) {
    Order order = district.undelivered.remove();
    district.delivered += order.quantity();
    if (fixed) {
      district.orders.remove(order.number());
    }
  }

  record Order(int number, int quantity) {}

  static final class District {
    final Map<Integer, Order> orders = new TreeMap<>();
    final Queue<Order> undelivered = new ArrayDeque<>();
    long delivered;
  }
}
