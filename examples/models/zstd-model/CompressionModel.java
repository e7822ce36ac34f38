import io.leakchaser.model.Acquires;
import io.leakchaser.model.Model;
import io.leakchaser.model.Releases;

/** The two native methods between which a compression context lives. Both keep running. */
@Model("com.github.luben.zstd.ZstdCompressCtx")
class CompressionModel {
  @Acquires
  static native long init();

  @Releases
  static native void free(long context);
}
