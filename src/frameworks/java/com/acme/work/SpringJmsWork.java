package com.acme.work;

import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.annotation.EnableJms;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.SimpleJmsListenerContainerFactory;
import org.springframework.jms.core.JmsTemplate;

/** Spring's listener on an embedded ActiveMQ. */
@EnableJms
public class SpringJmsWork {
  public static void main(String[] args) throws Exception {
    new AnnotationConfigApplicationContext(SpringJmsWork.class);
    for (int i = 0; i < Work.CALLS; i++) {
      new JmsTemplate(JmsWork.broker()).convertAndSend("orders", "tea");
    }
    Work.exitWhenDone();
  }

  @Bean
  SimpleJmsListenerContainerFactory jmsListenerContainerFactory() {
    SimpleJmsListenerContainerFactory factory = new SimpleJmsListenerContainerFactory();
    factory.setConnectionFactory(JmsWork.broker());
    return factory;
  }

  @JmsListener(destination = "orders")
  void order(String item) {
    Work.done();
  }
}
