package io.leakchaser.it.guests;

import java.util.Map;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.BundleWiring;

/** Installs a bundle in Felix, starts it and uninstalls it. */
public final class OsgiHost {
  public static void main(String[] args) throws Exception {
    Framework felix =
        new FrameworkFactory().newFramework(Map.of("felix.bootdelegation.implicit", "false"));
    felix.start();
    Loaders loaders = new Loaders();
    useOnce(felix, args[0], loaders);
    loaders.printHowManyDie();
    felix.stop();
    felix.waitForStop(0);
  }

  private static void useOnce(Framework felix, String location, Loaders loaders)
      throws BundleException {
    Bundle bundle = felix.getBundleContext().installBundle(location);
    bundle.start();
    loaders.add(bundle.adapt(BundleWiring.class).getClassLoader());
    bundle.uninstall();
  }
}
