package io.leakchaser.tracker.bounds;

import io.leakchaser.tracker.graph.Fields;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table of bounded and expiring containers. To add one, add a row and a case to BoundsIT.
 *
 * <p>A row gives the end of a class's name, so that it also fits subclasses and a shaded copy.
 */
final class BoundedContainers {
  /** The reader gives null for an instance that was set up with no bound. */
  record Row(String nameEnd, Function<Fields, @Nullable Bound> reader) {}

  // Larger settings are ways to say "no limit".
  private static final long HEAVIEST = 1L << 50;
  private static final Duration NEVER = Duration.ofDays(3_650);

  static final List<Row> ROWS =
      List.of(
          // Caffeine 2 and 3 generate a subclass with just the fields that the settings need.
          new Row(
              ".BoundedLocalCache",
              cache ->
                  sizedOrExpiring(
                      cache.number("maximum"),
                      cache.number("isWeighted") > 0,
                      cache.has("timerWheel")
                          || ends(cache.number("expiresAfterWriteNanos"))
                          || ends(cache.number("expiresAfterAccessNanos")))),
          // Guava
          new Row(
              ".cache.LocalCache",
              cache ->
                  sizedOrExpiring(
                      cache.number("maxWeight"),
                      !cache.at("weigher").isA("$OneWeigher"),
                      ends(cache.number("expireAfterWriteNanos"))
                          || ends(cache.number("expireAfterAccessNanos")))),
          limitedBy(".EvictingQueue", "maxSize"),
          // Ehcache 3 and 2
          new Row(
              ".heap.OnHeapStore",
              store ->
                  sizedOrExpiring(
                      store.number("capacity"), store.at("map").number("byteSized") > 0, false)),
          limitedBy(".store.MemoryStore", "maximumSize"),
          // Spring 5 and 6
          limitedBy(".ConcurrentLruCache", "capacity", "sizeLimit"),
          // Commons Collections
          limitedBy(".LRUMap", "maxSize", "maximumSize"),
          limitedBy(".CircularFifoQueue", "maxElements"),
          // The concurrent LRU map that Jackson, Groovy and several JDBC drivers have copied.
          new Row(".ConcurrentLinkedHashMap", map -> entries(map.at("capacity").number("value"))),
          new Row(".PrivateMaxEntriesMap", map -> entries(map.at("capacity").number("value"))),
          // Hibernate and H2
          unstated(".BoundedConcurrentHashMap"),
          unstated(".CacheLongKeyLIRS"),
          // Queues
          limitedBy("java.util.concurrent.LinkedBlockingQueue", "capacity"),
          limitedBy("java.util.concurrent.LinkedBlockingDeque", "capacity"),
          new Row(
              "java.util.concurrent.ArrayBlockingQueue",
              queue -> entries(queue.at("items").length())),
          new Row(".ConcurrentCircularArrayQueue", queue -> entries(queue.at("buffer").length())),
          new Row(".AtomicReferenceArrayQueue", queue -> entries(queue.number("mask") + 1)),
          new Row(
              "ChunkedArrayQueueColdProducerFields",
              queue -> entries(queue.number("maxQueueCapacity") / 2)),
          new Row(
              "ChunkedAtomicArrayQueueColdProducerFields",
              queue -> entries(queue.number("maxQueueCapacity") / 2)),
          limitedBy(".SpscChunkedArrayQueue", "maxQueueCapacity"),
          // Netty's pools for each thread
          unstated(".buffer.PoolThreadCache"),
          unstated(".Recycler$LocalPool"),
          unstated(".Recycler$Stack"),
          // Sessions: Tomcat, Jetty, Undertow, Spring WebFlux, Vert.x and TLS
          expiring(".session.ManagerBase"),
          expiring(".session.AbstractSessionCache"),
          expiring(".session.InMemorySessionManager"),
          expiring(".session.InMemoryWebSessionStore"),
          new Row(
              ".LocalMapImpl",
              map -> expiringIf("vertx-web.sessions".equals(map.at("name").text()))),
          limitedBy("sun.security.util.MemoryCache", "maxSize"));

  /** The beginnings of the holders that the JDK fills as it loads and links classes. */
  static final List<String> IN_STEP_WITH_CLASSES =
      List.of(
          "java.lang.ClassLoader.", "java.lang.invoke.", "jdk.internal.loader.BuiltinClassLoader.");

  private BoundedContainers() {}

  /** Whether it is a session of Tomcat, Undertow, Jetty or WebFlux whose timeout is "never". */
  static boolean neverExpires(Fields session) {
    Fields jetty = session.at("_sessionData");
    Fields idleTime = session.at("maxIdleTime");
    return (session.has("maxInactiveInterval") && session.number("maxInactiveInterval") <= 0)
        || (jetty.has("_maxInactiveMs") && jetty.number("_maxInactiveMs") <= 0)
        || (idleTime.has("seconds") && idleTime.number("seconds") < 0);
  }

  private static Row limitedBy(String nameEnd, String... fields) {
    return new Row(
        nameEnd,
        container -> entries(Stream.of(fields).mapToLong(container::number).max().orElse(0)));
  }

  private static Row unstated(String nameEnd) {
    return new Row(nameEnd, container -> new Bound(Bound.Kind.OTHER, Bound.NO_LIMIT));
  }

  private static Row expiring(String nameEnd) {
    return new Row(nameEnd, container -> expiringIf(true));
  }

  /** Libraries say "no limit" with zero or with the largest number. */
  static @Nullable Bound entries(long limit) {
    return limit > 0 && limit < Integer.MAX_VALUE ? new Bound(Bound.Kind.ENTRIES, limit) : null;
  }

  private static @Nullable Bound sizedOrExpiring(long limit, boolean byWeight, boolean expires) {
    Bound sized =
        !byWeight
            ? entries(limit)
            : limit > 0 && limit < HEAVIEST ? new Bound(Bound.Kind.OTHER, Bound.NO_LIMIT) : null;
    return sized == null ? expiringIf(expires) : sized;
  }

  private static boolean ends(long nanos) {
    return nanos > 0 && nanos < NEVER.toNanos();
  }

  private static @Nullable Bound expiringIf(boolean expires) {
    return expires ? new Bound(Bound.Kind.EXPIRY, Bound.NO_LIMIT) : null;
  }
}
