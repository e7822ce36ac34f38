// libraries: org.rocksdb:rocksdbjni:9.7.3
// expect: leak - | args: leaky | kill: 400 | exit: -9 | options: processLimit=400m | pool: malloc | made: Batches.request
// expect: silent | args: fixed | options: interval=2s
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/** RocksDB's objects have no cleaner, so a batch that is not closed keeps its native copy. */
public class Batches {
  static void request(RocksDB store, int id, boolean fixed) throws RocksDBException {
    WriteBatch batch = new WriteBatch();
    batch.put(("order" + id % 50).getBytes(), new byte[100_000]);
    try (WriteOptions options = new WriteOptions()) {
      store.write(options, batch);
    }
    if (fixed) {
      batch.close();
    }
  }

  public static void main(String[] args) throws Exception {
    boolean fixed = args[0].equals("fixed");
    try (Options options = new Options().setCreateIfMissing(true);
        RocksDB store = RocksDB.open(options, "store")) {
      for (int id = 0; id < (fixed ? 4_000 : 8_000); id++) {
        request(store, id, fixed);
        Thread.sleep(25);
      }
    }
  }
}
