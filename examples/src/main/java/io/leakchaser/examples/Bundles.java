package io.leakchaser.examples;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.launch.Framework;

/** Starts Felix for {@link Workbench}, and packs each plug-in as a bundle with its own loader. */
final class Bundles {
  private static final String HOST_PACKAGES = "io.leakchaser,io.leakchaser.examples";

  private final BundleContext felix;

  Bundles(boolean fixed) throws BundleException {
    Path storage = Path.of("target", "felix-cache");
    Framework framework =
        new FrameworkFactory()
            .newFramework(
                Map.of(
                    Constants.FRAMEWORK_STORAGE,
                    storage.toString(),
                    Constants.FRAMEWORK_STORAGE_CLEAN,
                    Constants.FRAMEWORK_STORAGE_CLEAN_ONFIRSTINIT,
                    Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA,
                    HOST_PACKAGES,
                    "fixed",
                    String.valueOf(fixed)));
    framework.start();
    felix = framework.getBundleContext();
  }

  /** Installs and starts the bundle, and returns the service that it registers. */
  Workbench.Plugin start(Class<? extends BundleActivator> activator)
      throws BundleException, IOException {
    Bundle bundle =
        felix.installBundle(activator.getName(), new ByteArrayInputStream(jar(activator)));
    bundle.start();
    return (Workbench.Plugin) felix.getService(bundle.getRegisteredServices()[0]);
  }

  private static byte[] jar(Class<?> activator) throws IOException {
    Manifest manifest = new Manifest();
    Attributes headers = manifest.getMainAttributes();
    headers.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    headers.putValue(Constants.BUNDLE_MANIFESTVERSION, "2");
    headers.putValue(Constants.BUNDLE_SYMBOLICNAME, activator.getName());
    headers.putValue(Constants.BUNDLE_ACTIVATOR, activator.getName());
    headers.putValue(Constants.IMPORT_PACKAGE, HOST_PACKAGES + ",org.osgi.framework");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
      for (Class<?> member : activator.getNestMembers()) {
        String file = member.getName().replace('.', '/') + ".class";
        jar.putNextEntry(new JarEntry(file));
        try (InputStream in = member.getResourceAsStream("/" + file)) {
          in.transferTo(jar);
        }
      }
    }
    return bytes.toByteArray();
  }
}
