package com.acme.work;

import com.github.fridujo.rabbitmq.mock.MockConnectionFactory;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.rabbit.annotation.EnableRabbit;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.config.SimpleRabbitListenerContainerFactory;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.ConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;

/** Spring's listener container, on a broker in memory. */
@EnableRabbit
public class RabbitWork {
  private static final ConnectionFactory broker =
      new CachingConnectionFactory(new MockConnectionFactory());

  public static void main(String[] args) throws Exception {
    new RabbitAdmin(broker).declareQueue(new Queue("orders"));
    new AnnotationConfigApplicationContext(RabbitWork.class);
    for (int i = 0; i < Work.CALLS; i++) {
      new RabbitTemplate(broker).convertAndSend("orders", "tea");
    }
    Work.exitWhenDone();
  }

  @Bean
  SimpleRabbitListenerContainerFactory rabbitListenerContainerFactory() {
    SimpleRabbitListenerContainerFactory factory = new SimpleRabbitListenerContainerFactory();
    factory.setConnectionFactory(broker);
    return factory;
  }

  @RabbitListener(queues = "orders")
  void order(String item) {
    Work.done();
  }
}
