package io.leakchaser.tracker.hprof;

import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.hprof.Shape.Slot;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** All classes of a dump, and their fields. */
final class ClassTable {
  private final DumpFile file;
  private final Names names;
  private final LongTable indexPlusOneById;
  private final List<DumpedClass> classes = new ArrayList<>();
  private final List<Long> recordPositions = new ArrayList<>();
  private final List<HeapField> fields = new ArrayList<>();
  private final List<Slot> slots = new ArrayList<>();
  private final Map<BasicType, DumpedClass> primitiveArrays = new EnumMap<>(BasicType.class);

  /** {@code positions} says where each class's record is, by id. */
  ClassTable(DumpFile file, Names names, Map<Long, Long> positions, Scratch scratch)
      throws IOException {
    this.file = file;
    this.names = names;
    indexPlusOneById = new LongTable(scratch);
    Deque<Long> superclassesFirst = new ArrayDeque<>();
    for (long first : positions.keySet()) {
      for (long id = first; positions.containsKey(id) && byId(id) == null; ) {
        long at = Objects.requireNonNull(positions.get(id));
        if (superclassesFirst.size() == positions.size()) {
          throw file.corrupt(at, "a class is its own superclass");
        }
        superclassesFirst.push(at);
        id = file.id(read(at).links());
      }
      while (!superclassesFirst.isEmpty()) {
        define(superclassesFirst.pop());
      }
    }
  }

  private ClassRecord read(long at) throws CorruptDumpException {
    return ClassRecord.read(file, at, file.size());
  }

  private void define(long at) throws IOException {
    ClassRecord record = read(at);
    String name = names.internalName(record.id());
    DumpedClass superclass = byId(file.id(record.links()));
    DumpedClass type =
        new DumpedClass(classes.size(), Names.typeName(name), superclass, elementType(name));
    int firstField = fields.size();
    Shape instanceShape = declareInstanceFields(type, record);
    Shape ownShape = declareStatics(type, record);
    type.declare(fields.subList(firstField, fields.size()), instanceShape, ownShape);
    classes.add(type);
    recordPositions.add(at);
    indexPlusOneById.put(record.id(), classes.size());
    BasicType elementType = type.elementType();
    if (elementType != null && elementType != BasicType.OBJECT) {
      primitiveArrays.put(elementType, type);
    }
  }

  private static @Nullable BasicType elementType(String internalName) {
    if (!internalName.startsWith("[")) {
      return null;
    }
    return internalName.length() == 2
        ? BasicType.ofDescriptor(internalName.charAt(1))
        : BasicType.OBJECT;
  }

  private Shape declareInstanceFields(DumpedClass type, ClassRecord record) throws IOException {
    DumpedClass superclass = type.superclass();
    Shape inherited = superclass == null ? Shape.EMPTY : superclass.instanceShape();
    long position = -inherited.bytes(file.idBytes());
    for (ClassRecord.Field field : record.instanceFields()) {
      position -= field.type().bytes(file.idBytes());
    }
    List<Slot> declared = new ArrayList<>();
    for (ClassRecord.Field field : record.instanceFields()) {
      declared.add(declare(type, names.string(field.nameId()), false, field.type(), position));
      position += field.type().bytes(file.idBytes());
    }
    return new Shape(declared, inherited);
  }

  private Shape declareStatics(DumpedClass type, ClassRecord record) throws IOException {
    List<Slot> own = new ArrayList<>();
    List<Slot> classData = new ArrayList<>();
    for (ClassRecord.Field field : record.statics()) {
      String name = names.string(field.nameId());
      // HotSpot passes off what the class itself holds as statics such as <resolved_references>.
      if (name.startsWith("<")) {
        classData.add(new Slot(HeapDump.CLASS_DATA, field.type(), field.valueAt()));
      } else {
        own.add(declare(type, name, true, field.type(), field.valueAt()));
      }
    }
    own.add(link(HeapDump.LOADER, record, ClassRecord.LOADER));
    own.add(link(HeapDump.SUPERCLASS, record, ClassRecord.SUPERCLASS));
    own.add(link(HeapDump.CLASS_DATA, record, ClassRecord.SIGNERS));
    own.add(link(HeapDump.CLASS_DATA, record, ClassRecord.PROTECTION_DOMAIN));
    own.addAll(classData);
    return new Shape(own, null);
  }

  private Slot link(int field, ClassRecord record, int link) {
    return new Slot(field, BasicType.OBJECT, record.links() + (long) link * file.idBytes());
  }

  private Slot declare(
      DumpedClass declarer, String name, boolean isStatic, BasicType type, long position) {
    Slot slot = new Slot(fields.size(), type, position);
    slots.add(slot);
    fields.add(new HeapField(fields.size(), declarer, name, isStatic, type == BasicType.OBJECT));
    return slot;
  }

  /** Tells each class the numbers of its object and its loader. */
  void link(Numbering numbers) throws CorruptDumpException {
    for (DumpedClass type : classes) {
      ClassRecord record = read(positionOf(type));
      long loaderId = file.id(link(HeapDump.LOADER, record, ClassRecord.LOADER).position());
      int loader = numbers.numberOf(loaderId);
      // A class whose loader was cut off stands in for it, so as not to pass for the JDK's.
      boolean lost = file.isCutShort() && loaderId != 0 && loader == HeapDump.NONE;
      type.link(type.index(), lost ? type.index() : loader);
    }
  }

  List<DumpedClass> all() {
    return Collections.unmodifiableList(classes);
  }

  @Nullable DumpedClass byId(long id) {
    int index = (int) indexPlusOneById.get(id) - 1;
    return index < 0 ? null : classes.get(index);
  }

  DumpedClass javaLangClass() throws CorruptDumpException {
    return classes.stream()
        .filter(type -> type.name().equals("java.lang.Class"))
        .findFirst()
        .orElseThrow(() -> file.corrupt("the class java.lang.Class is missing"));
  }

  DumpedClass arrayOf(BasicType primitive) throws CorruptDumpException {
    DumpedClass type = primitiveArrays.get(primitive);
    if (type == null) {
      throw file.corrupt("the class " + primitive.keyword() + "[] is missing");
    }
    return type;
  }

  long positionOf(DumpedClass type) {
    return recordPositions.get(type.index());
  }

  HeapField field(int number) {
    return fields.get(number);
  }

  Slot slot(HeapField field) {
    return slots.get(field.number());
  }

  int fieldCount() {
    return fields.size();
  }
}
