package io.leakchaser.tracker.paths;

import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;

/** What the path rules need to know about classes and fields, in one place. */
public final class Roles {
  private static final int JDK = 1;
  private static final int CONTAINER = 2;
  private static final int PLUMBING = 4;
  private static final int REFERENCE = 8;
  private static final int KEYED = 16;
  private static final int RECORD_OF_OURS = 32;
  private static final int LOADER = 64;
  private static final int COLLECTION = 128;
  private static final int THREAD_OF_OURS = 256;
  private static final int OURS = 512;

  private static final Set<String> AGENT_LOADERS = Set.of("io.leakchaser.agent.AgentLoader");

  // The second of each is JDK 8's, whose dumps are read too.
  private static final Set<String> PLATFORM_LOADERS =
      Set.of(
          "jdk.internal.loader.ClassLoaders$PlatformClassLoader",
          "sun.misc.Launcher$ExtClassLoader");
  private static final Set<String> APPLICATION_LOADERS =
      Set.of("jdk.internal.loader.ClassLoaders$AppClassLoader", "sun.misc.Launcher$AppClassLoader");

  private static final Set<String> PAYLOAD = Set.of("key", "value", "val");

  /** Everything refers to loaders and thread groups, so the field before theirs says nothing. */
  private static final Map<String, String> HOLDERS_IN_THE_JDK =
      Map.of("java.lang.ClassLoader", "parallelLockMap", "java.lang.ThreadGroup", "groups");

  private final HeapGraph graph;
  private final int[] flags;
  private final BitSet holders = new BitSet();
  private final BitSet weak = new BitSet();
  private final BitSet payload = new BitSet();
  private final BitSet threadLocalValues = new BitSet();

  /** A dump records no interfaces, so the classes that are a Map or Collection come by name. */
  public Roles(HeapGraph graph, Set<String> collections) {
    this.graph = graph;
    flags = new int[graph.classes().size()];
    for (HeapClass type : graph.classes()) {
      flags[type.index()] = classify(type, collections);
    }
    for (int number = 0; number < graph.fieldCount(); number++) {
      HeapField field = graph.field(number);
      String declarer = field.declarer().name();
      holders.set(
          number,
          field.isStatic()
              || !has(field.declarer(), CONTAINER)
              || field.name().equals(HOLDERS_IN_THE_JDK.get(declarer)));
      payload.set(number, PAYLOAD.contains(field.name()));
      if (declarer.equals("java.lang.ref.Reference")) {
        weak.set(number, Set.of("referent", "discovered").contains(field.name()));
      } else if (declarer.equals("java.lang.ThreadLocal$ThreadLocalMap$Entry")) {
        threadLocalValues.set(number);
      }
    }
  }

  private int classify(HeapClass type, Set<String> collections) {
    String name = type.name();
    boolean jdk = type.loader() == HeapGraph.NONE || isLoadedBy(type, PLATFORM_LOADERS);
    boolean nested = false;
    for (int end = name.indexOf('$'); end > 0; end = name.indexOf('$', end + 1)) {
      nested |= collections.contains(name.substring(0, end));
    }
    boolean keyed =
        type.field("key") != null && (type.field("value") != null || type.field("val") != null);
    boolean entry = name.endsWith("$Entry") || name.endsWith("$Node");
    boolean plumbing =
        type.isObjectArray()
            || (entry && (keyed || jdk))
            || (nested && !name.contains("$$Lambda") && !collections.contains(name));
    return (jdk ? JDK : 0)
        | (jdk || nested || type.isArray() || collections.contains(name) ? CONTAINER : 0)
        | (plumbing ? PLUMBING : 0)
        | (type.isOrExtends("java.lang.ref.Reference") ? REFERENCE : 0)
        | (keyed ? KEYED : 0)
        | (collections.contains(name) ? COLLECTION : 0)
        | (type.isOrExtends("java.lang.ClassLoader") ? LOADER : 0)
        | (type.isOrExtends("io.leakchaser.tracker.live.Tracked") ? RECORD_OF_OURS : 0)
        | (name.equals("io.leakchaser.tracker.live.AgentThread") ? THREAD_OF_OURS : 0)
        | (!jdk && isLoadedBy(type, AGENT_LOADERS) ? OURS : 0);
  }

  /** Whether a class's loader lives as long as the JVM. */
  boolean isPermanent(HeapClass type) {
    return isJdk(type) || isLoadedBy(type, APPLICATION_LOADERS);
  }

  private boolean isLoadedBy(HeapClass type, Set<String> loaders) {
    return loaders.contains(graph.classOf(type.loader()).name());
  }

  public boolean isJdk(HeapClass type) {
    return has(type, JDK);
  }

  /** Whether an object is a container's own machinery, as opposed to what it was given. */
  public boolean isPlumbing(int object) {
    return has(graph.classOf(object), PLUMBING);
  }

  /** Whether a field of a JDK collection or builder refers to its own table, buffer or view. */
  public boolean isOwnPart(int parent, int field, int object) {
    if (field < 0 || canHold(field) || !isJdk(graph.field(field).declarer())) {
      return false;
    }
    HeapClass owner = graph.classOf(parent);
    boolean part =
        graph.classOf(object).isArray()
            || isPlumbing(object)
            || has(graph.classOf(object), COLLECTION);
    return part && (has(owner, COLLECTION) || owner.isOrExtends("java.lang.AbstractStringBuilder"));
  }

  /** Whether an object is a Map or a Collection. */
  public boolean isCollection(int object) {
    return has(graph.classOf(object), COLLECTION);
  }

  /**
   * Whether a field of one of the JDK's own objects, and of no container, refers to a container.
   */
  boolean isJdkStore(int parent, int field, int object) {
    HeapClass owner = graph.classOf(parent);
    return field >= 0
        && isJdk(graph.field(field).declarer())
        && !has(owner, COLLECTION | PLUMBING | REFERENCE)
        && !owner.name().startsWith("java.util.concurrent.atomic.")
        && (isCollection(object) || graph.classOf(object).isObjectArray());
  }

  public boolean isLoader(int object) {
    return has(graph.classOf(object), LOADER);
  }

  public boolean isReference(int object) {
    return has(graph.classOf(object), REFERENCE);
  }

  public boolean hasKeyAndValue(int object) {
    return has(graph.classOf(object), KEYED);
  }

  public boolean isOurs(int object) {
    return has(graph.classOf(object), OURS);
  }

  boolean isRecordOfOurs(int object) {
    return has(graph.classOf(object), RECORD_OF_OURS);
  }

  boolean isThreadOfOurs(int object) {
    return object != HeapGraph.NONE && has(graph.classOf(object), THREAD_OF_OURS);
  }

  /** Whether a field is static or declared outside a container. */
  boolean canHold(int field) {
    return field >= 0 && holders.get(field);
  }

  public boolean isWeak(int field) {
    return field >= 0 && weak.get(field);
  }

  public boolean isKeyOrValue(int field) {
    return field >= 0 && payload.get(field);
  }

  boolean isThreadLocalValue(int field) {
    return field >= 0 && threadLocalValues.get(field);
  }

  private boolean has(HeapClass type, int flag) {
    return (flags[type.index()] & flag) != 0;
  }
}
