package io.leakchaser.it.programs;

import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Stream;

/** What the JDK's objects make for their own workings is no escape, unlike what they are given. */
public final class Contention {
  public static void main(String[] args) throws Exception {
    Scenarios.runOnce(Contention.class);
    Checks.last();
  }

  /** Has a transaction on another thread wait until this thread lets go. */
  static void contend(Runnable acquire, Runnable release) throws InterruptedException {
    acquire.run();
    Thread waiter = Threads.start(() -> work(acquire, release));
    while (waiter.getState() != Thread.State.WAITING) {
      Threads.giveWay();
    }
    release.run();
    waiter.join();
  }

  @Transaction(mode = Mode.CHECK)
  static void work(Runnable first, Runnable second) {
    first.run();
    second.run();
  }

  static final class LocksKeepTheHeadsOfTheirQueues implements Scenarios.Once {
    final List<ReentrantLock> stripes = Stream.generate(ReentrantLock::new).limit(40).toList();
    final Lock writing = new ReentrantReadWriteLock().writeLock();
    final Lock stamped = new StampedLock().asWriteLock();
    final Semaphore permits = new Semaphore(1);

    @Override
    public void run() throws InterruptedException {
      for (Lock lock : stripes) {
        contend(lock::lock, lock::unlock);
      }
      contend(writing::lock, writing::unlock);
      contend(stamped::lock, stamped::unlock);
      contend(permits::acquireUninterruptibly, permits::release);
    }
  }

  static final class ACounterKeepsItsCells implements Scenarios.Once {
    final LongAdder hits = new LongAdder();

    @Override
    public void run() throws Exception {
      Field cells = LongAdder.class.getSuperclass().getDeclaredField("cells");
      cells.setAccessible(true);
      // Only two threads that add at the same instant make cells.
      while (cells.get(hits) == null) {
        Thread other = Threads.start(this::count);
        count();
        other.join();
      }
    }

    @Transaction(mode = Mode.CHECK)
    void count() {
      for (int i = 0; i < 1_000_000; i++) {
        hits.increment();
      }
    }
  }

  static final class EmptyQueuesAndBarriersKeepTheirLatestParts implements Scenarios.Once {
    final Queue<Item> lockFree = new ConcurrentLinkedQueue<>();
    final Queue<Item> blocking = new LinkedBlockingQueue<>();
    final CyclicBarrier barrier = new CyclicBarrier(1);

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() throws Exception {
      lockFree.add(new Item());
      lockFree.remove();
      blocking.add(new Item());
      blocking.remove();
      barrier.await();
    }
  }

  static final class WhatTheJdkIsGivenEscapes implements Scenarios.Once {
    @Reported(type = Duration.class, count = 1)
    final AtomicReference<Duration> last = new AtomicReference<>();

    @Override
    @Transaction(mode = Mode.CHECK)
    public void run() {
      last.set(Duration.ofSeconds(7));
    }
  }

  static final class NodesThatPileUpEscape implements Scenarios.Once {
    @Reported(type = void.class, count = 100)
    final Queue<String> events = new ConcurrentLinkedQueue<>();

    @Override
    public void run() {
      for (int i = 0; i < 100; i++) {
        record();
      }
    }

    @Transaction(mode = Mode.CHECK)
    void record() {
      events.add("hit");
    }
  }
}
