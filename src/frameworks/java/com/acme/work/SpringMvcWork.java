package com.acme.work;

import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import org.springframework.test.web.servlet.MockMvc;
import org.springframework.test.web.servlet.setup.MockMvcBuilders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.service.annotation.GetExchange;

/** Mappings that are not written on the handler itself. */
public final class SpringMvcWork {
  @Retention(RetentionPolicy.RUNTIME)
  @RestController
  @interface JsonService {}

  @Retention(RetentionPolicy.RUNTIME)
  @RequestMapping("/composed")
  @interface Composed {}

  public interface Prices {
    @GetExchange("/exchange")
    void exchange();
  }

  @JsonService
  public static class Shop implements Prices {
    @Composed
    public void composed() {
      Work.done();
    }

    @Override
    public void exchange() {
      Work.done();
    }
  }

  @RestController
  public abstract static class BaseController {
    @GetMapping("/inherited")
    public abstract void inherited();
  }

  public static class Stock extends BaseController {
    @Override
    public void inherited() {
      Work.done();
    }
  }

  private SpringMvcWork() {}

  public static void main(String[] args) throws Exception {
    MockMvc mvc = MockMvcBuilders.standaloneSetup(new Shop(), new Stock()).build();
    List<String> paths = List.of("/composed", "/exchange", "/inherited");
    for (int i = 0; i < Work.CALLS; i++) {
      mvc.perform(get(paths.get(i % paths.size())));
    }
    Work.exitWhenDone();
  }
}
