package io.leakchaser.examples.plugins;

import io.leakchaser.Share;
import io.leakchaser.examples.Workbench.Plugin;
import io.leakchaser.examples.Workbench.View;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceListener;

/** The plug-in with the bug: each outline listens for new services, and never stops. */
public final class Outline implements BundleActivator {
  @Override
  public void start(BundleContext context) {
    context.registerService(Plugin.class, file -> new Tree(context).show(), null);
  }

  @Override
  public void stop(BundleContext context) {}

  private static final class Tree implements View, ServiceListener {
    private final BundleContext context;
    private final int[] nodeVersions = new int[200];

    Tree(BundleContext context) {
      this.context = context;
    }

    /** Felix replaces its table of listeners on each change, and the new one is meant to last. */
    @Share
    Tree show() {
      context.addServiceListener(this);
      return this;
    }

    @Override
    public void serviceChanged(ServiceEvent event) {
      nodeVersions[0]++;
    }

    @Override
    @Share
    public void close() {
      if (Boolean.parseBoolean(context.getProperty("fixed"))) {
        context.removeServiceListener(this);
      }
    }
  }
}
