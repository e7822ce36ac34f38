import io.leakchaser.model.Peer;
import java.util.Date;

/** Implements Date.toString. */
@Peer("java.util.Date")
public class DatePeer {
  public static String toString(Date self) {
    return self.getTime() + " ms after 1970, says the peer";
  }
}
