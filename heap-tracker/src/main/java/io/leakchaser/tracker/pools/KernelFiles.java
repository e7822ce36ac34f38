package io.leakchaser.tracker.pools;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/** What Linux tells in /proc and /sys. On another system every file is empty. */
public final class KernelFiles {
  /** For a figure that is missing, or is a word such as "max". */
  public static final long UNLIMITED = Long.MAX_VALUE;

  /** Its streams use no channel to read, as that takes direct memory and ends at an interrupt. */
  public interface Opener {
    FileInputStream open(File file) throws IOException;
  }

  private final File root;
  private final Opener opener;

  public KernelFiles(File root) {
    this(root, FileInputStream::new);
  }

  public KernelFiles(File root, Opener opener) {
    this.root = root;
    this.opener = opener;
  }

  FileInputStream open(String path) throws IOException {
    return opener.open(file(path));
  }

  public File file(String path) {
    return new File(root, path);
  }

  /** Empty if it cannot be read, as when the process is out of descriptors. */
  public String text(String path) {
    try (InputStream in = open(path)) {
      StringBuilder text = new StringBuilder();
      byte[] buffer = new byte[2048];
      for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
        text.append(new String(buffer, 0, length, ISO_8859_1));
      }
      return text.toString();
    } catch (IOException e) {
      return "";
    }
  }

  /** The number that a file holds, or {@link #UNLIMITED}. */
  public long number(String path) {
    return figure(text(path), "", UNLIMITED);
  }

  /** The number on the line that starts with this label, in bytes if it is given in kB. */
  public static long figure(String text, String label, long otherwise) {
    int line = text.startsWith(label) ? 0 : text.indexOf("\n" + label) + 1;
    if (!text.startsWith(label, line)) {
      return otherwise;
    }
    int start = line + label.length();
    while (text.startsWith(" ", start) || text.startsWith("\t", start)) {
      start++;
    }
    int end = start;
    while (end < text.length() && Character.isDigit(text.charAt(end))) {
      end++;
    }
    // A cgroup of version 1 gives 19 digits for no limit.
    if (end == start || end - start > 18) {
      return otherwise;
    }
    return Long.parseLong(text, start, end, 10) * (text.startsWith(" kB", end) ? 1024 : 1);
  }
}
