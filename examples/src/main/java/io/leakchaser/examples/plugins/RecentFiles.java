package io.leakchaser.examples.plugins;

import io.leakchaser.Share;
import io.leakchaser.examples.Workbench.Plugin;
import java.util.ArrayDeque;
import java.util.Deque;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** An innocent plug-in that keeps something of every editor, but only of the last hundred. */
public final class RecentFiles implements BundleActivator {
  private static final int CAPACITY = 100;

  private final Deque<Entry> entries = new ArrayDeque<>(CAPACITY);

  private record Entry(String file) {}

  @Override
  public void start(BundleContext context) {
    context.registerService(Plugin.class, file -> () -> remember(file), null);
  }

  @Override
  public void stop(BundleContext context) {}

  @Share
  private void remember(String file) {
    if (entries.size() == CAPACITY) {
      entries.removeFirst();
    }
    entries.addLast(new Entry(file));
  }
}
