// libraries: org.apache.kafka:kafka_2.13:3.9.0 org.slf4j:slf4j-nop:1.7.36
// expect: silent | args: 900 | options: interval=5s
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A Kafka broker as it is shipped. Another JVM sends and reads 500 records a second. */
public class Broker {
  private static final List<String> TOPICS = List.of("orders", "payments", "mails");

  public static void main(String[] args) throws Exception {
    int port = freePort();
    String config = configure(port, freePort()).toString();
    String cluster = Uuid.randomUuid().toString();
    java("kafka.tools.StorageTool", "format", "-t", cluster, "-c", config);
    new Thread(() -> kafka.Kafka.main(new String[] {config}), "broker").start();
    java(Clients.class.getName(), "127.0.0.1:" + port, args[0]);
    System.exit(0);
  }

  private static int freePort() throws Exception {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static Path configure(int port, int controller) throws Exception {
    return Files.writeString(
        Path.of("server.properties"),
        """
        process.roles=broker,controller
        node.id=1
        controller.quorum.voters=1@127.0.0.1:%2$d
        listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
        controller.listener.names=CONTROLLER
        log.dirs=data
        num.partitions=4
        offsets.topic.replication.factor=1
        """
            .formatted(port, controller));
  }

  private static void java(String... arguments) throws Exception {
    String launcher = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    ProcessBuilder child =
        new ProcessBuilder(launcher, "-Xmx128m", "-XX:TieredStopAtLevel=1", "-cp", classPath);
    child.command().addAll(List.of(arguments));
    if (child.inheritIO().start().waitFor() != 0) {
      System.out.println("WRONG " + arguments[0] + " failed");
    }
  }

  public static class Clients {
    public static void main(String[] args) throws Exception {
      Map<String, Object> settings =
          Map.of("bootstrap.servers", args[0], "group.id", "readers", "linger.ms", 20);
      long end = System.nanoTime() + Duration.ofSeconds(Long.parseLong(args[1])).toNanos();
      int sent = 0;
      int read = 0;
      try (var producer =
              new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
          var consumer =
              new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
        consumer.subscribe(TOPICS);
        while (System.nanoTime() < end) {
          for (int i = 0; i < 25; i++, sent++) {
            String topic = TOPICS.get(sent % TOPICS.size());
            producer.send(new ProducerRecord<>(topic, "key" + sent, ("value" + sent).repeat(20)));
          }
          read += consumer.poll(Duration.ZERO).count();
          Thread.sleep(50);
        }
      }
      System.out.println((read < sent * 0.9 ? "WRONG " : "") + "read " + read + " of " + sent);
    }
  }
}
