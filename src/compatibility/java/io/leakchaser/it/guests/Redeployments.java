package io.leakchaser.it.guests;

import java.io.IOException;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Deploys a web application in Tomcat, uses it and removes it, again and again. */
public final class Redeployments {
  public static void main(String[] args) throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir("tomcat");
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", Http.LOOPBACK);
    tomcat.getHost();
    tomcat.start();
    Loaders loaders = new Loaders();
    int times = Integer.parseInt(args[1]);
    for (int i = 1; i <= times; i++) {
      deployOnce(tomcat, args[0], loaders, i == 1 || i == times);
    }
    loaders.printHowManyDie();
    tomcat.stop();
    tomcat.destroy();
  }

  private static void deployOnce(Tomcat tomcat, String folder, Loaders loaders, boolean check)
      throws IOException {
    Context context = tomcat.addContext("/shop", folder);
    Tomcat.addServlet(context, "visits", "io.leakchaser.it.guests.VisitServlet");
    context.addServletMapping("/", "visits");
    int port = tomcat.getConnector().getLocalPort();
    for (int visit = 1; visit <= 20; visit++) {
      // The count starts again only if the class was really loaded anew.
      if (!Http.get(port, "/shop/").equals("visit " + visit)) {
        throw new IllegalStateException("A wrong answer to visit " + visit);
      }
    }
    if (check) {
      System.out.println(Http.get(port, "/shop/?check"));
    }
    loaders.add(context.getLoader().getClassLoader());
    tomcat.getHost().removeChild(context);
  }
}
