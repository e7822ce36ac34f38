package io.leakchaser.offheap.rewriting;

import io.leakchaser.instrumentation.core.Monitor;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** Applies models and peers to their real classes, and to the callers of what handles resources. */
public final class ModelTransformer implements ClassFileTransformer {
  private final Models models;
  private final Monitor monitor;
  private final HandleEdit handles;

  public ModelTransformer(Models models, Monitor monitor) {
    this.models = models;
    this.monitor = monitor;
    handles = new HandleEdit(models.handling, monitor);
  }

  /** Loads what rewriting needs. A class first needed while it is itself loading fails for good. */
  public void preload() throws IOException {
    try (InputStream sample =
        ClassOutline.class.getResourceAsStream(ClassOutline.class.getSimpleName() + ".class")) {
      byte[] bytes = sample.readAllBytes();
      models.of("");
      handles.mayApplyTo(handles.rewrite(bytes));
    }
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name == null || (loader != null && loader == Models.class.getClassLoader())) {
      return null;
    }
    boolean entered = monitor.enter();
    try {
      return rewrite(name, bytes);
    } catch (ModelException e) {
      monitor.warn("model-mismatch", "The real class is used, as " + e.getMessage() + ".");
      return null;
    } catch (RuntimeException | Error e) {
      monitor.warn(
          "rewrite-failed",
          ClassOutline.dotted(name) + " is left without its models and peers: " + e);
      return null;
    } finally {
      if (entered) {
        monitor.exit();
      }
    }
  }

  private byte @Nullable [] rewrite(String name, byte[] bytes) {
    ClassSubstitute substitute = models.of(name);
    if (substitute == null) {
      return handles.mayApplyTo(bytes) ? handles.rewrite(bytes) : null;
    }
    substitute.seen = true;
    return handles.rewrite(models.rewrite(substitute, bytes));
  }
}
