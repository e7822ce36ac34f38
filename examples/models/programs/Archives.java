import com.github.luben.zstd.ZstdCompressCtx;
import io.leakchaser.Transaction;

/** Compresses with zstd-jni. Only the fix closes the context, and the heap is flat either way. */
public class Archives {
  @Transaction
  static int store(byte[] document, boolean fixed) {
    ZstdCompressCtx context = new ZstdCompressCtx();
    int length = context.compress(document).length;
    if (fixed) {
      context.close();
    }
    return length;
  }

  public static void main(String[] args) {
    long stored = 0;
    for (int i = 0; i < 1_000; i++) {
      stored += store(new byte[100], args.length > 0);
    }
    System.out.println("stored: " + stored);
  }
}
