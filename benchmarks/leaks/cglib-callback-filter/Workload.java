package app;

import java.lang.reflect.Method;
import net.sf.cglib.proxy.CallbackFilter;
import net.sf.cglib.proxy.Enhancer;
import net.sf.cglib.proxy.NoOp;

/** Each request makes a proxy with a new callback filter that equals all the earlier ones. */
public final class Workload {
  public static class Service {
    public int price(int item) {
      return item % 100;
    }
  }

  public record Filter(int callback) implements CallbackFilter {
    @Override
    public int accept(Method method) {
      return callback;
    }
  }

  private long total;

  public Workload(boolean fixed) {}

  public void request(int i) {
    Enhancer enhancer = new Enhancer();
    enhancer.setSuperclass(Service.class);
    enhancer.setCallbackFilter(new Filter(0));
    enhancer.setCallback(NoOp.INSTANCE);
    total += ((Service) enhancer.create()).price(i);
  }
}
