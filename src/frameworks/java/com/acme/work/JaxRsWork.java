package com.acme.work;

import com.sun.net.httpserver.HttpServer;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.net.URI;
import org.glassfish.jersey.jdkhttp.JdkHttpServerFactory;
import org.glassfish.jersey.server.ResourceConfig;

/** Jersey, with one resource annotated itself and one through its interface. */
public final class JaxRsWork {
  @Path("orders")
  public static class Orders {
    @GET
    public String list() {
      Work.done();
      return "none";
    }
  }

  @Path("pets")
  public interface PetApi {
    @GET
    String find();
  }

  public static class Pets implements PetApi {
    @Override
    public String find() {
      Work.done();
      return "none";
    }
  }

  private JaxRsWork() {}

  public static void main(String[] args) throws Exception {
    HttpServer server =
        JdkHttpServerFactory.createHttpServer(
            URI.create("http://127.0.0.1:0/"), new ResourceConfig(Orders.class, Pets.class));
    for (int i = 0; i < Work.CALLS; i++) {
      Work.get(server.getAddress().getPort(), i % 2 == 0 ? "/orders" : "/pets");
    }
    Work.exitWhenDone();
  }
}
