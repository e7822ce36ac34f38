import io.leakchaser.model.Acquires;
import io.leakchaser.model.Releases;

/** Says which methods open and close a job. */
class Driver {
  @Acquires
  static native long open(int page);

  static native void close(@Releases long job);
}
