package io.leakchaser.benchmarks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The heaps that {@link Scaling} dumps. Each has its leak in the static field of its own name. */
enum ScalingShape {
  /** A hash map with random keys. Shared products keep it from being a mere tree. */
  SESSIONS(5),
  /** A sorted map of small maps of strings. */
  DOCUMENTS(14),
  /** A queue of messages with payloads, in the order in which they were made. */
  MESSAGES(4),
  /** Members who refer to others at random, so that next to nothing is a tree. */
  MEMBERS(3);

  private static final int PRODUCTS = 10_000;

  private static final Map<Long, Session> sessions = new HashMap<>();
  private static final Map<String, Document> documents = new TreeMap<>();
  private static final Queue<Message> messages = new ArrayDeque<>();
  private static final List<Member> members = new ArrayList<>();
  private static final List<Product> catalogue = new ArrayList<>();

  private record Product(int number) {}

  private record Session(List<Product> basket) {}

  private record Document(String title, Map<String, String> headers) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Message(String key, byte[] payload) {}

  private record Member(List<Member> friends) {}

  private final int objectsForEachEntry;

  ScalingShape(int objectsForEachEntry) {
    this.objectsForEachEntry = objectsForEachEntry;
  }

  static ScalingShape named(String name) {
    return Arrays.stream(values())
        .filter(shape -> shape.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(name + " is none of " + Arrays.toString(values())));
  }

  String holder() {
    return ScalingShape.class.getName() + "." + this;
  }

  void fill(int objects) {
    SplittableRandom random = new SplittableRandom(1);
    IntStream.range(0, PRODUCTS).mapToObj(Product::new).forEach(catalogue::add);
    for (int i = 0; i < objects / objectsForEachEntry; i++) {
      switch (this) {
        case SESSIONS -> {
          List<Product> basket = new ArrayList<>(List.of(catalogue.get(random.nextInt(PRODUCTS))));
          sessions.put(random.nextLong(), new Session(basket));
        }
        case DOCUMENTS -> {
          Map<String, String> headers = new LinkedHashMap<>();
          headers.put("author", "author " + random.nextInt());
          headers.put("tag", "tag " + random.nextInt());
          documents.put("id-" + random.nextLong(), new Document("title " + i, headers));
        }
        case MESSAGES -> messages.add(new Message("key-" + i, new byte[random.nextInt(300)]));
        case MEMBERS -> members.add(new Member(new ArrayList<>(2)));
      }
    }
    for (Member member : members) {
      random.ints(2, 0, members.size()).mapToObj(members::get).forEach(member.friends()::add);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
