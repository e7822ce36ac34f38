package io.leakchaser.agent.pools;

import io.leakchaser.agent.jvm.JdkAccess;
import io.leakchaser.tracker.pools.KernelFiles;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.channels.FileChannel;
import java.nio.file.InvalidPathException;

/**
 * Opens a file as a channel, and reads it as a stream. A stream that opens a file itself converts
 * the name in a JNI critical section. Some collectors skip a {@code System.gc()} that comes then,
 * and an application that needs it to free direct buffers runs out of memory.
 */
final class ChannelOpener implements KernelFiles.Opener {
  private final Field descriptor;

  ChannelOpener(JdkAccess jdk) throws ReflectiveOperationException {
    jdk.open(Object.class.getModule(), "sun.nio.ch");
    descriptor = Class.forName("sun.nio.ch.FileChannelImpl").getDeclaredField("fd");
    descriptor.setAccessible(true);
  }

  @Override
  public FileInputStream open(File file) throws IOException {
    FileChannel channel;
    try {
      channel = FileChannel.open(file.toPath());
    } catch (InvalidPathException e) {
      throw new IOException("A control group's name has no form in this locale", e);
    }
    try {
      return new FileInputStream((FileDescriptor) descriptor.get(channel)) {
        @Override
        public void close() throws IOException {
          channel.close();
        }
      };
    } catch (IllegalAccessException | IllegalArgumentException e) {
      channel.close();
      throw new IOException("This JVM's channels have no descriptor that can be read", e);
    }
  }
}
