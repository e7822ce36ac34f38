package io.leakchaser.benchmarks;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.util.HashMap;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The smallest pieces of work that the agent touches. */
@State(Scope.Thread)
public class Costs {
  private int next;

  @Benchmark
  public Object allocation() {
    return new Object();
  }

  @Benchmark
  @Transaction
  public int inferTransaction() {
    return next++;
  }

  @Benchmark
  @Transaction(mode = Mode.CHECK)
  public Object checkTransactionWithOneObject() {
    return new Object();
  }

  @Benchmark
  public void assertion() {
    LeakChaser.assertDies(new Object());
  }

  /** About two hundred objects. */
  @Benchmark
  @Transaction
  public int request() {
    Map<String, Integer> counts = new HashMap<>();
    for (int i = 0; i < 50; i++) {
      counts.merge("key" + next++ % 1_000, 1_000, Integer::sum);
    }
    return counts.size();
  }
}
