package io.leakchaser.examples.plugins;

import io.leakchaser.Share;
import io.leakchaser.examples.Workbench.Plugin;
import io.leakchaser.examples.Workbench.View;
import java.util.HashMap;
import java.util.Map;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** An innocent plug-in that keeps much: it loads each of its dictionaries on first use. */
public final class Spelling implements BundleActivator {
  private static final int LANGUAGES = 30;

  private final Map<Integer, long[]> dictionaries = new HashMap<>();

  @Override
  public void start(BundleContext context) {
    context.registerService(Plugin.class, file -> new Underlines(dictionaryFor(file)), null);
  }

  @Override
  public void stop(BundleContext context) {}

  @Share
  private long[] dictionaryFor(String file) {
    return dictionaries.computeIfAbsent(
        Math.floorMod(file.hashCode(), LANGUAGES), language -> new long[20_000]);
  }

  private static final class Underlines implements View {
    private final long[] dictionary;

    Underlines(long[] dictionary) {
      this.dictionary = dictionary;
    }

    @Override
    public void close() {
      dictionary[0]++;
    }
  }
}
