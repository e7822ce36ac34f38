package io.leakchaser.examples;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import io.leakchaser.TransactionId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * One leak, narrowed down from tier H through M to L: a checkout watches prices and never stops.
 * The arguments are the tier and, optionally, {@code fixed}.
 */
public final class ThreeTiers {
  private static final Catalog catalog = new Catalog();
  private static final Map<Integer, TaxRate> taxRates = new HashMap<>();

  private final boolean fixed;

  private ThreeTiers(boolean fixed) {
    this.fixed = fixed;
  }

  public static void main(String[] args) {
    if (args.length == 0) {
      throw new IllegalArgumentException("Expected a tier: H, M or L");
    }
    ThreeTiers shop = new ThreeTiers(Arguments.isFixed(Arrays.copyOfRange(args, 1, args.length)));
    switch (args[0].strip().toUpperCase(Locale.ROOT)) {
      case "H" -> IntStream.range(0, 20_000).forEach(i -> shop.tierH(new Basket(i)));
      case "M" -> IntStream.range(0, 5).forEach(i -> shop.tierM(new Basket(i)));
      case "L" -> shop.tierL(new Basket(0));
      default -> throw new IllegalArgumentException("Expected H, M or L, but got " + args[0]);
    }
  }

  /** Says only where the work repeats. It takes many baskets to tell watchers from tax rates. */
  @Transaction
  private void tierH(@TransactionId Basket basket) {
    checkOut(basket, new PriceWatcher(), taxRate(basket));
  }

  /** Says that tax rates are meant to last, and nothing else is. A few baskets are enough. */
  @Transaction(mode = Mode.CHECK)
  private void tierM(@TransactionId Basket basket) {
    checkOut(basket, new PriceWatcher(), LeakChaser.share(() -> taxRate(basket)));
  }

  /** States the one rule that was broken, which one basket can test. */
  private void tierL(Basket basket) {
    PriceWatcher watcher = new PriceWatcher();
    LeakChaser.assertDiesBefore(watcher, basket, "a watcher goes with its basket");
    checkOut(basket, watcher, taxRate(basket));
  }

  private void checkOut(Basket basket, PriceWatcher watcher, TaxRate rate) {
    catalog.watchers.add(watcher);
    catalog.takings += basket.number() * (100L + rate.percent());
    if (fixed) {
      catalog.watchers.remove(watcher);
    }
  }

  private static TaxRate taxRate(Basket basket) {
    return taxRates.computeIfAbsent(basket.number() % 25, TaxRate::new);
  }

  record Basket(int number) {}

  record TaxRate(int percent) {}

  static final class PriceWatcher {}

  static final class Catalog {
    final List<PriceWatcher> watchers = new ArrayList<>();
    long takings;
  }
}
