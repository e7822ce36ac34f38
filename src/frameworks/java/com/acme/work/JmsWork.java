package com.acme.work;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Session;
import org.apache.activemq.ActiveMQConnectionFactory;

/** A listener on an embedded ActiveMQ. */
public final class JmsWork implements MessageListener {
  static ConnectionFactory broker() {
    return new ActiveMQConnectionFactory("vm://work?broker.persistent=false&broker.useJmx=false");
  }

  public static void main(String[] args) throws Exception {
    Connection connection = broker().createConnection();
    Session receiving = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
    receiving.createConsumer(receiving.createQueue("orders")).setMessageListener(new JmsWork());
    connection.start();
    Session sending = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
    for (int i = 0; i < Work.CALLS; i++) {
      sending.createProducer(sending.createQueue("orders")).send(sending.createTextMessage("tea"));
    }
    Work.exitWhenDone();
  }

  @Override
  public void onMessage(Message message) {
    Work.done();
  }
}
