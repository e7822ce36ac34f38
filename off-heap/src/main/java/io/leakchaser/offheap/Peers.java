package io.leakchaser.offheap;

import io.leakchaser.offheap.rewriting.Models;
import io.leakchaser.tracker.regions.ThreadState;
import io.leakchaser.tracker.regions.ThreadStates;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Loads and runs peers. Each sees the classes that its real class sees. */
final class Peers {
  private final Models models;
  private final URL[] path;
  private final ThreadStates threads;

  /** One loader of peers for each real loader, so that peers can share their state. */
  private final Map<ClassLoader, WeakReference<ClassLoader>> loaders = new WeakHashMap<>();

  /** Only the real class refers to its peers, so that its loader can still be unloaded. */
  private final ClassValue<Map<String, Method>> linked =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> owner) {
          return new ConcurrentHashMap<>();
        }
      };

  Peers(Models models, URL[] path, ThreadStates threads) {
    this.models = models;
    this.path = path;
    this.threads = threads;
  }

  /** What a peer allocates stands for native memory, so it is not tracked. */
  @Nullable Object call(Class<?> owner, String method, Object[] arguments) throws Throwable {
    ThreadState thread = threads.get();
    boolean entered = thread.enter();
    try {
      Map<String, Method> methods = linked.get(owner);
      Method peer = methods.get(method);
      if (peer == null) {
        peer = link(owner, method);
        methods.put(method, peer);
      }
      return peer.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw Objects.requireNonNull(e.getCause());
    } finally {
      if (entered) {
        thread.exit();
      }
    }
  }

  private Method link(Class<?> owner, String method) {
    Models.PeerMethod peer = Objects.requireNonNull(models.peerOf(owner.getName(), method));
    try {
      ClassLoader loader = loaderFor(owner);
      MethodType type = MethodType.fromMethodDescriptorString(peer.descriptor(), loader);
      Method found =
          loader.loadClass(peer.className()).getMethod(peer.name(), type.parameterArray());
      found.setAccessible(true);
      return found;
    } catch (ReflectiveOperationException | TypeNotPresentException e) {
      throw new LinkageError("The peer " + peer.className() + " could not be loaded: " + e, e);
    }
  }

  private synchronized ClassLoader loaderFor(Class<?> owner) {
    ClassLoader parent = owner.getClassLoader();
    if (parent == null || parent == ClassLoader.getPlatformClassLoader()) {
      parent = ClassLoader.getSystemClassLoader();
    }
    WeakReference<ClassLoader> known = loaders.get(parent);
    ClassLoader loader = known == null ? null : known.get();
    if (loader == null) {
      // A walk leaves out the classes of a loader whose own class is ours.
      loader = new URLClassLoader("peers", path, parent) {};
      loaders.put(parent, new WeakReference<>(loader));
    }
    return loader;
  }
}
