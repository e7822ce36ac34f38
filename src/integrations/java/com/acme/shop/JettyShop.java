package com.acme.shop;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.ee8.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** A javax servlet. */
public final class JettyShop extends HttpServlet {
  public static void main(String[] args) throws Exception {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(JettyShop.class, "/");
    server.setHandler(context);
    server.start();
    Console.serve(server.getURI().getPort());
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Audit.INSTANCE.login(request.getRequestURI());
    response.getWriter().print("welcome");
  }
}
