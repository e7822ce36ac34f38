package io.leakchaser.tracker.walk;

import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;
import io.leakchaser.tracker.graph.Layout;
import io.leakchaser.tracker.graph.ReferenceVisitor;
import io.leakchaser.tracker.graph.Root;
import io.leakchaser.tracker.run.Clock;
import io.leakchaser.tracker.run.Timeline;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a walk has copied, in tables outside the heap. It knows an object by its identity hash and
 * its class, and refers to none but the roots, weakly.
 */
public final class LiveGraph implements HeapGraph, AutoCloseable {
  /** What the tables take for each object: the graph's own, and those of a census of it. */
  public static final int BYTES_FOR_EACH_OBJECT = 80;

  /** Stands for every referent that was not read, or has no strong path. */
  static final int UNREACHED = 0;

  /** A string's short array is counted as part of the string, which spares a fifth of the work. */
  private static final int LONGEST_FOLDED_ARRAY = 255;

  static final int EDGES_FOR_EACH_OBJECT = 3;

  /** Room for what one step adds past a walk's limit, such as the statics of a large class. */
  private static final int SPARE = 1 << 16;

  private static final int WORD = 8;
  private static final int MOST_MEMBERS = 1 << 13;
  private static final int OBJECTS_BETWEEN_MOMENTS = 64;

  // An object's kind is the index of its class above these flags.
  private static final int CUT = 1;
  private static final int RUNNING = 2;
  private static final int SCALED = 4;
  private static final int FLAG_BITS = 3;

  /** In place of a field: the edges go on at the position that follows. */
  private static final int CONTINUED = -8;

  /**
   * One of the first elements that were taken of an array or, if that is a map's entry, its value.
   */
  public static final class Member extends WeakReference<Object> {
    public final int array;

    /** Known although the member may have been replaced and collected during the walk. */
    public final HeapClass type;

    Member(Object member, HeapClass type, int array) {
      super(member);
      this.type = type;
      this.array = array;
    }
  }

  private final List<Member> firstMembers = new ArrayList<>();
  final LiveClasses classes;
  final List<Root> roots = new ArrayList<>();
  final Map<Integer, WeakReference<Object>> handles = new HashMap<>();
  private final IdentityHashes identities;
  private final Clock clock;
  private final Timeline timeline;
  private final long stringValue;

  private final NativeTables memory = new NativeTables();
  private final int capacity;
  private final NativeInts kinds;
  private final NativeInts hashes;
  private final NativeInts words;

  /**
   * A stated size, the words of an array that are in use, a class's index, a buffer's capacity, or
   * a scale.
   */
  private final NativeInts details;

  /** Less one, so that a walk which copies each chain whole never writes here. */
  private final NativeInts strides;

  private final NativeInts firstEdges;

  /** Pairs of a field, doubled and with 1 added for an object's last, and a target. */
  private final NativeInts edges;

  /** Open addressing by hash. Each slot is an object's number. */
  private final NativeInts slots;

  private int mask = (1 << 15) - 1;
  private int size;
  private int edgesEnd = 2;
  private int runStart = edgesEnd;
  private boolean sampled;

  LiveGraph(LiveClasses classes, IdentityHashes identities, Clock clock, int mostObjects) {
    capacity = mostObjects + SPARE;
    kinds = newTable();
    hashes = newTable();
    words = newTable();
    details = newTable();
    strides = newTable();
    firstEdges = newTable();
    edges = memory.newTable(2 * EDGES_FOR_EACH_OBJECT * (capacity + SPARE));
    slots = memory.newTable(4 * Integer.highestOneBit(capacity));
    this.clock = clock;
    timeline = new Timeline(clock.now());
    this.classes = classes;
    this.identities = identities;
    stringValue = RawAccess.UNSAFE.objectFieldOffset(String.class, "value");
    kinds.set(size++, classes.ofInstance(new Object()).index() << FLAG_BITS);
  }

  /** Returns {@link #NONE} for an object that has not been copied, and gives it no hash. */
  int find(Object object, LiveClass type) {
    // Classes from the class-data archive come with the very hashes that the main thread gives out.
    if (object instanceof Class<?> loaded && !loaded.isPrimitive()) {
      return classes.of(loaded).object();
    }
    int hash = IdentityHashes.peek(object);
    for (int probe = hash; hash != IdentityHashes.NONE; probe++) {
      int number = slots.get(probe & mask);
      if (number == 0) {
        break;
      }
      if (hashes.get(number) == hash && kinds.get(number) >> FLAG_BITS == type.index()) {
        return number;
      }
    }
    return NONE;
  }

  /** The number of a referent; {@link #NONE} if it has none or was not copied. */
  public int referentOf(@Nullable Reference<?> reference) {
    Object referent = reference == null ? null : reference.get();
    return referent == null ? NONE : find(referent, classes.of(referent.getClass()));
  }

  /** No stream, into which the optimising compiler would inline half of this package. */
  public int[] referentsOf(List<? extends Reference<?>> references) {
    int[] numbers = new int[references.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = referentOf(references.get(i));
    }
    return numbers;
  }

  /** Gives the object the next number. */
  int add(Object object, LiveClass type) {
    int number = size++;
    type.copied++;
    kinds.set(number, type.index() << FLAG_BITS);
    hashes.set(number, identities.of(object));
    words.set(number, (int) Math.min(Integer.MAX_VALUE, measure(number, object, type) / WORD));
    if (number % OBJECTS_BETWEEN_MOMENTS == 0 || statedSize(number) > OBJECTS_BETWEEN_MOMENTS) {
      timeline.reach(number, clock.now());
    }
    if (size > mask / 4 * 3) {
      slots.clear();
      mask = 2 * mask + 1;
      for (int earlier = 1; earlier < number; earlier++) {
        enter(earlier);
      }
    }
    enter(number);
    return number;
  }

  /** Of two links of chains with one hash the newer is found, as its neighbours are copied next. */
  private void enter(int number) {
    int hash = hashes.get(number);
    int homeless = number;
    int probe = hash;
    for (int there; (there = slots.get(probe & mask)) != 0; probe++) {
      if (hashes.get(there) == hash) {
        slots.set(probe & mask, homeless);
        homeless = there;
      }
    }
    slots.set(probe & mask, homeless);
  }

  private long measure(int number, Object object, LiveClass type) {
    if (type.isArray()) {
      long bytes = arrayBytes(Array.getLength(object), type.bytes);
      if (!type.isObjectArray() && bytes >= SHORTEST_PARTLY_USED_ARRAY) {
        long used = ArrayUse.bytes(object, bytes & -WORD);
        details.set(number, (int) Math.min(Integer.MAX_VALUE, used / WORD));
      }
      return aligned(bytes);
    }
    if (type.size != null) {
      details.set(number, StatedSizes.of(object, type.size, classes));
    } else if (object instanceof ByteBuffer buffer && buffer.isDirect()) {
      details.set(number, buffer.capacity());
    } else if (object instanceof String
        && RawAccess.reference(object, stringValue) instanceof byte[] text
        && isFolded(text)) {
      return aligned(type.bytes) + aligned(arrayBytes(text.length, 1));
    }
    return aligned(type.bytes);
  }

  static boolean isFolded(byte[] textOfAString) {
    return textOfAString.length <= LONGEST_FOLDED_ARRAY;
  }

  private long arrayBytes(long length, int elementBytes) {
    return classes.layout.headerBytes() + Integer.BYTES + length * elementBytes;
  }

  private static long aligned(long bytes) {
    return (bytes + WORD - 1) & -WORD;
  }

  /** Adds an edge to the run that {@link #endRun} will give to an object. */
  void addEdge(int field, int target) {
    edges.set(edgesEnd++, field << 1);
    edges.set(edgesEnd++, target);
  }

  void endRun(int object) {
    if (edgesEnd > runStart) {
      int earlier = firstEdges.get(object);
      if (earlier != 0) {
        addEdge(CONTINUED, earlier);
      }
      edges.set(edgesEnd - 2, edges.get(edgesEnd - 2) | 1);
      firstEdges.set(object, runStart);
      runStart = edgesEnd;
    }
  }

  int edgeCount() {
    return edgesEnd / 2;
  }

  void setClass(int classObject, LiveClass type) {
    details.set(classObject, type.index() + 1);
  }

  void setScale(int object, float scale) {
    if (liveClassOf(object).size == null) {
      details.set(object, Float.floatToRawIntBits(scale));
      kinds.set(object, kinds.get(object) | SCALED);
      sampled |= scale != 1;
    }
  }

  void setStride(int object, int stride) {
    if (stride != stride(object)) {
      strides.set(object, stride - 1);
      sampled = true;
    }
  }

  @Override
  public int stride(int object) {
    return 1 + strides.get(object);
  }

  void noteFirstMember(int array, Object member) {
    if (firstMembers.size() < MOST_MEMBERS) {
      firstMembers.add(new Member(member, classes.of(member.getClass()), array));
    }
  }

  public List<Member> firstMembers() {
    return firstMembers;
  }

  void setCut(int object) {
    kinds.set(object, kinds.get(object) | CUT);
  }

  void setRunning(int virtualThread) {
    kinds.set(virtualThread, kinds.get(virtualThread) | RUNNING);
  }

  /** The names of the loaded classes that are a Map or a Collection. */
  public Set<String> collections() {
    return classes.collections;
  }

  public Timeline timeline() {
    return timeline;
  }

  public Layout layout() {
    return classes.layout;
  }

  /** The loaded class; null if it has been unloaded since. */
  public @Nullable Class<?> loaded(HeapClass type) {
    return ((LiveClass) type).type.get();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public HeapClass classOf(int object) {
    return classes.all.get(kinds.get(object) >> FLAG_BITS);
  }

  LiveClass liveClassOf(int object) {
    return (LiveClass) classOf(object);
  }

  @Override
  public @Nullable HeapClass asClass(int object) {
    int index = liveClassOf(object).type.refersTo(Class.class) ? details.get(object) - 1 : NONE;
    return index == NONE ? null : classes.all.get(index);
  }

  @Override
  public List<HeapClass> classes() {
    return classes.all;
  }

  @Override
  public HeapField field(int number) {
    return classes.fields.get(number);
  }

  @Override
  public int fieldCount() {
    return classes.fields.size();
  }

  @Override
  public List<Root> roots() {
    return roots;
  }

  @Override
  public void forEachReference(int object, ReferenceVisitor visitor) {
    for (int at = firstEdges.get(object); at != 0; at = after(at)) {
      int field = edges.get(at) >> 1;
      if (field != CONTINUED) {
        visitor.visit(field, edges.get(at + 1));
      }
    }
    int type = classOf(object).object();
    if (type != NONE) {
      visitor.visit(CLASS, type);
    }
  }

  private int after(int edge) {
    int field = edges.get(edge);
    return field >> 1 == CONTINUED ? edges.get(edge + 1) : (field & 1) == 0 ? edge + 2 : 0;
  }

  @Override
  public int reference(int object, String fieldName) {
    HeapClass self = asClass(object);
    HeapField field = (self == null ? classOf(object) : self).field(fieldName, self != null);
    for (int at = firstEdges.get(object); field != null && at != 0; at = after(at)) {
      if (edges.get(at) >> 1 == field.number()) {
        return edges.get(at + 1);
      }
    }
    return NONE;
  }

  @Override
  public Fields fields(int object, Ancestry ancestry) {
    return LiveFields.of(classes, Paths.followAgain(this, object, ancestry));
  }

  /** The same in every walk. */
  public int hashOf(int object) {
    return hashes.get(object);
  }

  boolean isAt(int number, @Nullable Object object) {
    return object != null
        && IdentityHashes.peek(object) == hashes.get(number)
        && liveClassOf(number).type.refersTo(object.getClass());
  }

  @Override
  public long shallowSize(int object, Layout ignored) {
    return (long) words.get(object) * WORD;
  }

  @Override
  public long usedBytes(int object, Layout ignored) {
    HeapClass type = classOf(object);
    return type.isArray() && !type.isObjectArray() ? (long) details.get(object) * WORD : 0;
  }

  @Override
  public long capacityOf(int buffer) {
    return (kinds.get(buffer) & SCALED) == 0 ? details.get(buffer) : 0;
  }

  @Override
  public boolean isSampled() {
    return sampled;
  }

  @Override
  public float scale(int object) {
    return (kinds.get(object) & SCALED) == 0 ? 1 : Float.intBitsToFloat(details.get(object));
  }

  @Override
  public boolean isRare(HeapClass type) {
    return ((LiveClass) type).isRare();
  }

  @Override
  public int statedSize(int object) {
    return liveClassOf(object).size == null ? -1 : details.get(object);
  }

  @Override
  public boolean isCut(int object) {
    return (kinds.get(object) & CUT) != 0;
  }

  @Override
  public boolean isRunningVirtualThread(int object) {
    return (kinds.get(object) & RUNNING) != 0;
  }

  @Override
  public NativeInts newTable() {
    return memory.newTable(capacity);
  }

  boolean isFull() {
    return size >= capacity || edgeCount() >= EDGES_FOR_EACH_OBJECT * capacity;
  }

  @Override
  public void close() {
    memory.free();
  }
}
