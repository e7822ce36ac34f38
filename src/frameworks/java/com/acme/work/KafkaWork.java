package com.acme.work;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.kafka.annotation.EnableKafka;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.config.ConcurrentKafkaListenerContainerFactory;
import org.springframework.kafka.mock.MockConsumerFactory;

/** Spring's listener container, fed by Kafka's own stand-in for a broker. */
@EnableKafka
public class KafkaWork {
  public static void main(String[] args) throws Exception {
    new AnnotationConfigApplicationContext(KafkaWork.class);
    Work.exitWhenDone();
  }

  @Bean
  ConcurrentKafkaListenerContainerFactory<String, String> kafkaListenerContainerFactory() {
    MockConsumer<String, String> consumer = new MockConsumer<>(OffsetResetStrategy.EARLIEST);
    TopicPartition partition = new TopicPartition("orders", 0);
    consumer.updateBeginningOffsets(Map.of(partition, 0L));
    consumer.schedulePollTask(
        () -> {
          consumer.rebalance(List.of(partition));
          for (int i = 0; i < Work.CALLS; i++) {
            consumer.addRecord(new ConsumerRecord<>("orders", 0, i, "ann", "tea"));
          }
        });
    var factory = new ConcurrentKafkaListenerContainerFactory<String, String>();
    factory.setConsumerFactory(new MockConsumerFactory<>(() -> consumer));
    return factory;
  }

  @KafkaListener(id = "work", topics = "orders")
  void order(String item) {
    Work.done();
  }
}
