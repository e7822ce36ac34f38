package io.leakchaser.offheap;

import io.leakchaser.model.Acquires;
import io.leakchaser.model.Model;
import io.leakchaser.model.Releases;

/** Each Inflater has a zlib stream until end() or its cleaner releases that. */
@Model("java.util.zip.Inflater")
final class InflaterModel {
  @Acquires
  static native long init(boolean nowrap);

  @Releases
  static native void end(long address);
}
