package app;

import javax.ws.rs.client.Client;
import javax.ws.rs.client.ClientBuilder;
import javax.ws.rs.client.ClientRequestFilter;
import javax.ws.rs.core.Response;

/** Each request sets a timeout on the client. The fix sets it on the request. */
public final class Workload {
  private static final String TIMEOUT = "jersey.config.client.readTimeout";

  // The filter answers, so no connection is made.
  private final Client client =
      ClientBuilder.newClient()
          .register((ClientRequestFilter) request -> request.abortWith(Response.ok().build()));
  private final boolean fixed;

  public Workload(boolean fixed) {
    this.fixed = fixed;
  }

  public void request(int i) {
    if (!fixed) {
      client.property(TIMEOUT, 1_000 + i);
    }
    client.target("http://localhost/ping").request().property(TIMEOUT, 1_000 + i).get().close();
  }
}
