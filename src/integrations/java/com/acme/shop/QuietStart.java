package com.acme.shop;

import io.leakchaser.LeakChaser;
import java.lang.management.ManagementFactory;
import java.util.logging.LogManager;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import jdk.jfr.FlightRecorder;

/** Chooses its own log manager, as application servers do, and then reads the MBeans. */
public final class QuietStart {
  public static final class OwnManager extends LogManager {}

  public static void main(String[] args) throws Exception {
    System.out.println("jmx=" + !MBeanServerFactory.findMBeanServer(null).isEmpty());
    System.setProperty("java.util.logging.manager", OwnManager.class.getName());
    System.out.println("ownLogManager=" + (LogManager.getLogManager() instanceof OwnManager));

    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName agent = new ObjectName("io.leakchaser:type=Agent");
    while (!server.isRegistered(agent)) {
      Thread.sleep(50);
    }
    System.out.println("status=" + server.getAttribute(agent, "Status"));

    ObjectName findings = new ObjectName("io.leakchaser:type=Finding,*");
    Object[] kept = {new Object()};
    LeakChaser.assertDies(kept[0]);
    System.out.println(server.invoke(agent, "check", null, null));
    System.out.println("beans while kept=" + server.queryNames(findings, null).size());
    kept[0] = null;
    LeakChaser.check();
    System.out.println("beans once dropped=" + server.queryNames(findings, null).size());
    System.out.println("checks=" + server.getAttribute(agent, "Checks"));
    System.out.println("jfr=" + FlightRecorder.isInitialized());
  }
}
