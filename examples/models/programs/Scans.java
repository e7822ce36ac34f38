import io.leakchaser.Transaction;

/** Needs a scanner's driver that is not installed. Only the fix closes a page that is blank. */
public class Scans {
  @Transaction
  static int scan(int page, boolean fixed) {
    long job = Driver.open(page);
    int ink = Driver.ink(job);
    if (ink == 0 && !fixed) {
      return 0;
    }
    Driver.close(job);
    return ink;
  }

  public static void main(String[] args) {
    long ink = 0;
    for (int page = 0; page < 5_000; page++) {
      ink += scan(page, args.length > 0);
    }
    System.out.println("ink: " + ink);
  }
}
