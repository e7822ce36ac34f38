package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the rules on paths need to know about classes and fields, in one place. */
public final class Roles {
  private static final int KNOWN = 1;

  // Of classes
  private static final int JDK = 1 << 1;
  private static final int CONTAINER = 1 << 2;
  private static final int PLUMBING = 1 << 3;
  private static final int REFERENCE = 1 << 4;
  private static final int KEYED = 1 << 5;
  private static final int LOADER = 1 << 6;
  private static final int COLLECTION = 1 << 7;
  private static final int OURS = 1 << 8;
  private static final int PHANTOM = 1 << 9;
  private static final int ATOMIC = 1 << 10;
  private static final int THREAD = 1 << 11;

  private static final int FINALIZER = 1 << 12;

  // Of fields
  private static final int HOLDS = 1 << 1;
  private static final int WEAK = 1 << 2;
  private static final int KEY = 1 << 3;
  private static final int VALUE = 1 << 4;
  private static final int THREAD_LOCAL_VALUE = 1 << 5;
  private static final int QUEUE = 1 << 6;

  private static final String FINALIZER_CLASS = "java.lang.ref.Finalizer";

  private static final Set<String> AGENT_LOADERS = Set.of("io.leakchaser.agent.AgentLoader");

  // The second of each is JDK 8's, whose dumps are read too.
  private static final Set<String> PLATFORM_LOADERS =
      Set.of(
          "jdk.internal.loader.ClassLoaders$PlatformClassLoader",
          "sun.misc.Launcher$ExtClassLoader");
  private static final Set<String> APPLICATION_LOADERS =
      Set.of("jdk.internal.loader.ClassLoaders$AppClassLoader", "sun.misc.Launcher$AppClassLoader");

  /** Everything refers to loaders and thread groups, so the field before theirs says nothing. */
  private static final Map<String, String> HOLDERS_IN_THE_JDK =
      Map.of("java.lang.ClassLoader", "parallelLockMap", "java.lang.ThreadGroup", "groups");

  /** The collections of other languages and libraries, which need not be a Map or a Collection. */
  private static final List<String> COLLECTION_PACKAGES =
      List.of(
          "scala.collection.",
          "kotlinx.collections.",
          "io.vavr.collection.",
          "org.pcollections.",
          "clojure.lang.Persistent");

  private final HeapGraph graph;
  private final Set<String> collections;
  private final byte[] fields;

  /** A dump records no interfaces, so the classes that are a Map or Collection come by name. */
  public Roles(HeapGraph graph, Set<String> collections) {
    this.graph = graph;
    this.collections = collections;
    fields = new byte[graph.fieldCount()];
  }

  private int classify(HeapClass type) {
    String name = type.name();
    boolean jdk = type.loader() == HeapGraph.NONE || isLoadedBy(type, PLATFORM_LOADERS);
    boolean nested = false;
    for (int end = name.indexOf('$'); end > 0; end = name.indexOf('$', end + 1)) {
      nested |= collections.contains(name.substring(0, end));
    }
    boolean keyed =
        type.field("key", false) != null
            && (type.field("value", false) != null || type.field("val", false) != null);
    boolean entry =
        name.endsWith("$Entry") || name.endsWith("$Node") || type.endingIn(".cache.Node") != null;
    boolean foreign = !jdk && !type.isArray() && isOfACollectionLibrary(name);
    boolean collection = collections.contains(name);
    // In the queue, a finalizer is a node that keeps its object.
    boolean finalizer = name.equals(FINALIZER_CLASS);
    boolean plumbing =
        type.isObjectArray()
            || finalizer
            || (entry && (keyed || jdk))
            || ((nested || foreign)
                && !name.contains("$$Lambda")
                && !name.endsWith("Itr")
                && !name.endsWith("terator")
                && !collection);
    boolean reference = !finalizer && type.isOrExtends("java.lang.ref.Reference");
    return KNOWN
        | (jdk ? JDK : 0)
        | (jdk || nested || foreign || type.isArray() || collection ? CONTAINER : 0)
        | (plumbing ? PLUMBING : 0)
        | (reference ? REFERENCE : 0)
        | (reference && type.isOrExtends("java.lang.ref.PhantomReference") ? PHANTOM : 0)
        | (finalizer ? FINALIZER : 0)
        | (keyed ? KEYED : 0)
        | (collection ? COLLECTION : 0)
        | (type.isOrExtends("java.lang.ClassLoader") ? LOADER : 0)
        | (type.isOrExtends("java.lang.Thread") ? THREAD : 0)
        | (name.startsWith("java.util.concurrent.atomic.") ? ATOMIC : 0)
        | (!jdk && isLoadedBy(type, AGENT_LOADERS) ? OURS : 0);
  }

  private static boolean isOfACollectionLibrary(String name) {
    for (String prefix : COLLECTION_PACKAGES) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private int classify(HeapField field) {
    String declarer = field.declarer().name();
    String name = field.name();
    boolean holds =
        field.isStatic()
            || !has(field.declarer(), CONTAINER)
            || name.equals(HOLDERS_IN_THE_JDK.get(declarer));
    // The list of all finalizers says nothing of which objects wait.
    boolean weak =
        (declarer.equals("java.lang.ref.Reference")
                && (name.equals("referent") || name.equals("discovered")))
            || (declarer.equals(FINALIZER_CLASS) && !name.equals("queue"));
    boolean queue =
        (declarer.equals("java.lang.ref.Reference") && name.equals("next"))
            || (declarer.equals("java.lang.ref.ReferenceQueue") && name.equals("head"));
    return KNOWN
        | (queue ? QUEUE : 0)
        | (holds ? HOLDS : 0)
        | (weak ? WEAK : 0)
        | (name.equals("key") ? KEY : 0)
        | (name.equals("value") || name.equals("val") ? VALUE : 0)
        | (declarer.equals("java.lang.ThreadLocal$ThreadLocalMap$Entry") ? THREAD_LOCAL_VALUE : 0);
  }

  /** Whether a class's loader lives as long as the JVM. */
  boolean isPermanent(HeapClass type) {
    return type.loader() == HeapGraph.NONE
        || isLoadedBy(type, APPLICATION_LOADERS)
        || isLoadedBy(type, PLATFORM_LOADERS);
  }

  /** As {@link #isJdk}, without finding out the rest about a class that may have no instance. */
  boolean isLoadedByJdk(HeapClass type) {
    return type.loader() == HeapGraph.NONE || isLoadedBy(type, PLATFORM_LOADERS);
  }

  private boolean isLoadedBy(HeapClass type, Set<String> loaders) {
    return loaders.contains(graph.classOf(type.loader()).name());
  }

  public boolean isJdk(HeapClass type) {
    return has(type, JDK);
  }

  /** Whether an object is a container's own machinery, as opposed to what it was given. */
  public boolean isPlumbing(int object) {
    return isPlumbing(graph.classOf(object));
  }

  public boolean isPlumbing(HeapClass type) {
    return has(type, PLUMBING);
  }

  /** Also true of the JDK's atomic arrays and references, which containers are built from. */
  public boolean isMachinery(HeapClass type) {
    return has(type, PLUMBING) || (has(type, ATOMIC) && type.name().contains("Reference"));
  }

  /** Whether a field of a JDK collection or builder refers to its own table, buffer or view. */
  public boolean isOwnPart(int parent, int field, int object) {
    if (field < 0 || canHold(field) || !isJdk(graph.field(field).declarer())) {
      return false;
    }
    HeapClass owner = graph.classOf(parent);
    boolean part = graph.classOf(object).isArray() || isPlumbing(object) || isCollection(object);
    return part && (has(owner, COLLECTION) || owner.isOrExtends("java.lang.AbstractStringBuilder"));
  }

  /** Whether an object is a Map or a Collection. */
  public boolean isCollection(int object) {
    return isCollection(graph.classOf(object));
  }

  public boolean isCollection(HeapClass type) {
    return has(type, COLLECTION);
  }

  /**
   * Whether a field of one of the JDK's own objects, and of no container, refers to a container.
   */
  public boolean isJdkStore(int parent, int field, int object) {
    return field >= 0
        && (isCollection(object) || graph.classOf(object).isObjectArray())
        && isJdk(graph.field(field).declarer())
        && !has(graph.classOf(parent), COLLECTION | PLUMBING | REFERENCE | ATOMIC);
  }

  public boolean isThreadLocalEntry(HeapClass type) {
    return isReference(type) && type.name().equals("java.lang.ThreadLocal$ThreadLocalMap$Entry");
  }

  public boolean isLoader(HeapClass type) {
    return has(type, LOADER);
  }

  public boolean isThread(HeapClass type) {
    return has(type, THREAD);
  }

  public boolean isReference(int object) {
    return isReference(graph.classOf(object));
  }

  public boolean isReference(HeapClass type) {
    return has(type, REFERENCE);
  }

  public boolean isPhantom(int object) {
    return has(graph.classOf(object), PHANTOM);
  }

  public boolean isFinalizer(int object) {
    return has(graph.classOf(object), FINALIZER);
  }

  public boolean hasKeyAndValue(int object) {
    return has(graph.classOf(object), KEYED);
  }

  /** Whether an object's class is the agent's. */
  public boolean isOurs(int object) {
    return object != HeapGraph.NONE && has(graph.classOf(object), OURS);
  }

  /** Whether a field is static or declared outside a container. */
  public boolean canHold(int field) {
    return has(field, HOLDS);
  }

  public boolean isWeak(int field) {
    return has(field, WEAK);
  }

  /** Whether a field leads to the next reference that waits in a queue. */
  public boolean isOfAQueue(int field) {
    return has(field, QUEUE);
  }

  public boolean isKey(int field) {
    return has(field, KEY);
  }

  public boolean isKeyOrValue(int field) {
    return has(field, KEY | VALUE);
  }

  public boolean isThreadLocalValue(int field) {
    return has(field, THREAD_LOCAL_VALUE);
  }

  private boolean has(int field, int role) {
    if (field >= 0 && fields[field] == 0) {
      fields[field] = (byte) classify(graph.field(field));
    }
    return field >= 0 && (fields[field] & role) != 0;
  }

  private boolean has(HeapClass type, int role) {
    if (type.roles() == 0) {
      type.setRoles(classify(type));
    }
    return (type.roles() & role) != 0;
  }
}
