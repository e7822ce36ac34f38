package io.leakchaser.tracker.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The name of this machine or container. InetAddress would wait for a name server to give it. */
public final class HostName {
  private static volatile @Nullable String known;

  private HostName() {}

  /** Returns null where neither Linux nor the environment says. */
  public static @Nullable String read() {
    if (known == null) {
      known = find();
    }
    return known;
  }

  private static @Nullable String find() {
    try (InputStream in = new FileInputStream("/proc/sys/kernel/hostname")) {
      return new String(in.readNBytes(256), UTF_8).strip();
    } catch (IOException notLinux) {
      String windows = System.getenv("COMPUTERNAME");
      return windows == null ? System.getenv("HOSTNAME") : windows;
    }
  }

  /** A host's name may have any character. */
  public static String asFileName(String host) {
    char[] name = host.toCharArray();
    for (int i = 0; i < name.length; i++) {
      boolean plain = name[i] < 128 && Character.isLetterOrDigit(name[i]);
      if (!plain && name[i] != '-' && (name[i] != '.' || i == 0)) {
        name[i] = '_';
      }
    }
    return new String(name);
  }
}
