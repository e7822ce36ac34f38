package io.leakchaser.it.programs;

/** The methods of src/test/c/taker.c. */
final class Taking {
  private Taking() {}

  static void load() {
    System.load(System.getenv("TAKER_LIBRARY"));
  }

  /** The path of a copy of the library, which takes through the original as it loads. */
  static String copy() {
    return System.getenv("TAKER_COPY");
  }

  static native long take(int bytes);

  static native long takeOnNativeThread(int bytes);

  static native void give(long block);

  static native void giveUnseenAndReuse(int bytes);

  static native long open(String library);

  static native void close(long library);

  static native boolean isPatched();

  static native void hookFree(long library);
}
