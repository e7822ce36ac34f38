/** The JNI library that {@link Scans} needs. */
class Driver {
  static {
    System.loadLibrary("scannerdriver");
  }

  static native long open(int page);

  static native int ink(long job);

  static native void close(long job);
}
