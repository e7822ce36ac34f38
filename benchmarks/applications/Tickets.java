// expect: silent | args: healthy 90
// expect: leak org.apache.activemq.ActiveMQConnection.sessions | args: leaky 90
// libraries: io.javalin:javalin:6.4.0 org.apache.activemq:activemq-broker:6.1.4
// libraries: org.apache.lucene:lucene-core:9.12.0 org.slf4j:slf4j-nop:2.0.16
package tickets;

import io.javalin.Javalin;
import io.javalin.http.Context;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.FSDirectory;

/**
 * Javalin on Jetty, an ActiveMQ broker and a Lucene index. When leaky, a ticket that is refused,
 * one request in 20, leaves its JMS session open.
 */
public final class Tickets {
  private final Connection broker =
      new ActiveMQConnectionFactory("vm://tickets?broker.persistent=false&broker.useJmx=false")
          .createConnection();
  private final IndexWriter index =
      new IndexWriter(FSDirectory.open(Path.of("index")), new IndexWriterConfig());
  private final SearcherManager searchers = new SearcherManager(index, null);
  private final boolean leaky;

  private Tickets(boolean leaky) throws IOException, JMSException {
    this.leaky = leaky;
    Session session = broker.createSession(false, Session.AUTO_ACKNOWLEDGE);
    session.createConsumer(session.createQueue("opened")).setMessageListener(this::addToIndex);
    broker.start();
  }

  public static void main(String[] args) throws Exception {
    Tickets tickets = new Tickets(args[0].equals("leaky"));
    Javalin server =
        Javalin.create()
            .get("/open/{number}", tickets::open)
            .get("/search/{word}", tickets::search)
            .start("127.0.0.1", 0);
    drive(
        server.port(),
        Integer.parseInt(args[1]),
        n -> n % 100 == 1 ? "/search/printer" : "/open/" + n);
    System.exit(0);
  }

  private void open(Context request) throws JMSException {
    long number = Long.parseLong(request.pathParam("number"));
    Session session = broker.createSession(false, Session.AUTO_ACKNOWLEDGE);
    if (number % 20 == 0) {
      request.status(400);
      if (leaky) {
        return;
      }
    } else {
      session
          .createProducer(session.createQueue("opened"))
          .send(session.createTextMessage("printer " + number + " is out of paper"));
    }
    session.close();
  }

  private void addToIndex(Message message) {
    try {
      index.addDocument(
          List.of(
              new StringField("id", message.getJMSMessageID(), Field.Store.YES),
              new TextField("text", ((TextMessage) message).getText(), Field.Store.YES)));
    } catch (IOException | JMSException e) {
      System.out.println("WRONG " + e);
    }
  }

  private void search(Context request) throws IOException {
    searchers.maybeRefresh();
    IndexSearcher searcher = searchers.acquire();
    try {
      request.result(
          searcher.count(new TermQuery(new Term("text", request.pathParam("word")))) + " tickets");
    } finally {
      searchers.release(searcher);
    }
  }

  /** Sends 100 requests a second from two threads, and says WRONG if one fails. */
  static void drive(int port, int seconds, LongFunction<String> path) throws InterruptedException {
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    AtomicLong count = new AtomicLong();
    Runnable send =
        () -> {
          URI uri = URI.create("http://127.0.0.1:" + port + path.apply(count.incrementAndGet()));
          try {
            int status =
                client
                    .send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString())
                    .statusCode();
            if (status >= 500) {
              System.out.println("WRONG status " + status);
            }
          } catch (IOException | InterruptedException e) {
            System.out.println("WRONG " + e);
          }
        };
    ScheduledExecutorService load = Executors.newScheduledThreadPool(2);
    load.scheduleAtFixedRate(send, 0, 20, TimeUnit.MILLISECONDS);
    load.scheduleAtFixedRate(send, 10, 20, TimeUnit.MILLISECONDS);
    TimeUnit.SECONDS.sleep(seconds);
    load.shutdown();
    load.awaitTermination(1, TimeUnit.MINUTES);
  }
}
