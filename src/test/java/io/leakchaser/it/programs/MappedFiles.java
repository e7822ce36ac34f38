package io.leakchaser.it.programs;

import io.leakchaser.Transaction;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;

/** Keeps mappings of a file. They are of the class of direct buffers, and in no pool. */
public final class MappedFiles {
  public static final String HOLDER = MappedFiles.class.getName() + ".kept";

  static final List<MappedByteBuffer> kept = new ArrayList<>();

  public static void main(String[] args) throws Exception {
    try (RandomAccessFile file = new RandomAccessFile("mapped", "rw")) {
      for (int i = 0; i < 1_000; i++) {
        map(file.getChannel());
        Thread.sleep(4);
      }
    }
  }

  @Transaction
  static void map(FileChannel channel) throws IOException {
    kept.add(channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 18));
  }
}
