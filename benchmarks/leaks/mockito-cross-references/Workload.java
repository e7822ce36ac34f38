package app;

import org.mockito.Mockito;

/** Each request is a small test with two mocks. The fix clears them when it ends. */
public final class Workload {
  public interface Printer {
    void print(Document document);
  }

  public interface Document {
    void sendTo(Printer printer);
  }

  private final boolean fixed;

  public Workload(boolean fixed) {
    this.fixed = fixed;
  }

  public void request(int i) {
    Printer printer = Mockito.mock(Printer.class);
    Document document = Mockito.mock(Document.class);
    printer.print(document);
    document.sendTo(printer);
    if (fixed) {
      Mockito.framework().clearInlineMocks();
    }
  }
}
