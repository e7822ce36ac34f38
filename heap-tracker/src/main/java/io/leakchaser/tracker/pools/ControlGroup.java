package io.leakchaser.tracker.pools;

import static io.leakchaser.tracker.pools.KernelFiles.UNLIMITED;

import java.util.ArrayList;
import java.util.List;

/** The process's cgroup for one controller, in version 1 or 2, and the groups above it. */
final class ControlGroup {
  private final KernelFiles files;
  private final List<String> folders = new ArrayList<>();

  ControlGroup(KernelFiles files, String controller) {
    this.files = files;
    String path = "";
    boolean unified = true;
    for (String line : files.text("proc/self/cgroup").split("\n", -1)) {
      // 4:cpu,memory:/a/b in version 1, which goes first where both are mounted, or 0::/a/b.
      String[] fields = line.split(":", 3);
      if (fields.length == 3
          && (lists(fields[1], controller) || (fields[1].isEmpty() && unified))) {
        path = fields[2];
        unified = fields[1].isEmpty();
      }
    }
    for (String line : files.text("proc/self/mountinfo").split("\n", -1)) {
      // 36 27 0:32 ROOT MOUNT rw - TYPE SOURCE OPTIONS
      String[] fields = line.split(" ", -1);
      int last = fields.length - 1;
      if (last >= 9
          && fields[last - 2].equals(unified ? "cgroup2" : "cgroup")
          && (unified || lists(fields[last], controller))) {
        addFolders(unescape(fields[4]), unescape(fields[3]), path);
      }
    }
  }

  private static boolean lists(String commaSeparated, String word) {
    return ("," + commaSeparated + ",").contains("," + word + ",");
  }

  private static String unescape(String path) {
    return path.replace("\\040", " ").replace("\\134", "\\");
  }

  /** A container has only its own part of the tree mounted, from `root` down. */
  private void addFolders(String mount, String root, String path) {
    String prefix = root.equals("/") ? "" : root;
    if ((path + "/").startsWith(prefix + "/")) {
      String below = path.substring(prefix.length());
      for (; below.length() > 1; below = below.substring(0, below.lastIndexOf('/'))) {
        folders.add(mount + below);
      }
      folders.add(mount);
    }
  }

  /** The least figure that any of the groups has in this file, on the line with this label. */
  long least(String file, String label) {
    long least = UNLIMITED;
    for (String folder : folders) {
      least =
          Math.min(least, KernelFiles.figure(files.text(folder + "/" + file), label, UNLIMITED));
    }
    return least;
  }
}
