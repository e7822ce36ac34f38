package io.leakchaser.offheap;

import io.leakchaser.model.Acquires;
import io.leakchaser.model.Model;
import io.leakchaser.model.Releases;

/** Each Deflater has a zlib stream until end() or its cleaner releases that. */
@Model("java.util.zip.Deflater")
final class DeflaterModel {
  @Acquires
  static native long init(int level, int strategy, boolean nowrap);

  @Releases
  static native void end(long address);
}
