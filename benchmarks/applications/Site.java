// libraries: org.apache.tomcat.embed:tomcat-embed-core:10.1.34
// expect: silent | args: 900 | options: interval=5s
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** A Tomcat as it is shipped, which serves files, missing pages and new visitors' sessions. */
public class Site {
  private static final int PAGES = 3_000;

  public static void main(String[] args) throws Exception {
    Path root = Files.createDirectory(Path.of("site")).toAbsolutePath();
    for (int page = 0; page < PAGES; page++) {
      Files.writeString(root.resolve(page + ".html"), ("<p>Page " + page).repeat(100));
    }
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context site = tomcat.addContext("", root.toString());
    Tomcat.addServlet(site, "default", "org.apache.catalina.servlets.DefaultServlet");
    site.addServletMappingDecoded("/", "default");
    Tomcat.addServlet(site, "basket", new Basket());
    site.addServletMappingDecoded("/basket", "basket");
    tomcat.start();

    String address = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort();
    long end = System.nanoTime() + Duration.ofSeconds(Long.parseLong(args[0])).toNanos();
    for (int i = 0; System.nanoTime() < end; i++) {
      get(address + "/" + i % PAGES + ".html", 200);
      get(address + "/old/" + i + ".html?from=" + i, 404);
      get(address + "/basket?item=" + i, 200);
      Thread.sleep(40);
    }
    System.exit(0);
  }

  private static void get(String address, int status) throws IOException {
    HttpURLConnection page = (HttpURLConnection) URI.create(address).toURL().openConnection();
    if (page.getResponseCode() != status) {
      System.out.println("WRONG " + page.getResponseCode());
    }
    try (InputStream body = status == 200 ? page.getInputStream() : page.getErrorStream()) {
      body.readAllBytes();
    }
  }

  static class Basket extends HttpServlet {
    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      request.getSession().setAttribute("item", request.getParameter("item"));
      response.getWriter().println("Added.");
    }
  }
}
