// libraries: com.aayushatharva.brotli4j:brotli4j:1.18.0 com.aayushatharva.brotli4j:native-linux-x86_64:1.18.0
// expect: leak Brotli.open | args: leaky | kill: 400 | exit: -9 | options: processLimit=400m | pool: malloc | made: Brotli.request
// expect: silent | args: fixed | options: interval=2s
import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.encoder.BrotliOutputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** Each response that is never finished keeps a small Java object and a large native encoder. */
public class Brotli {
  static final Map<Integer, OutputStream> open = new HashMap<>();

  static void request(int id, boolean fixed) throws IOException {
    OutputStream body =
        new BrotliOutputStream(
            OutputStream.nullOutputStream(), new Encoder.Parameters().setQuality(2));
    open.put(id, body);
    body.write(("line of response " + id + "\n").repeat(200).getBytes());
    body.flush();
    if (fixed || id % 2 == 0) {
      open.remove(id).close();
    }
  }

  public static void main(String[] args) throws Exception {
    Brotli4jLoader.ensureAvailability();
    boolean fixed = args[0].equals("fixed");
    for (int id = 0; id < (fixed ? 2_400 : 10_000); id++) {
      request(id, fixed);
      Thread.sleep(25);
    }
  }
}
