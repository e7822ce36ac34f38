package io.leakchaser.tracker.hprof;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of classes, fields and stack frames, each decoded only when it is asked for. */
final class Names {
  private static final int LONGEST_SYMBOL = 0xFFFF;
  private static final int NATIVE_METHOD = -3;
  // HotSpot keeps a hidden class's "/0x…" suffix as "+0x…".
  private static final Pattern HIDDEN_SUFFIX = Pattern.compile("\\+(0x\\p{XDigit}+)$");

  private final DumpFile file;
  private final int idBytes;
  // Each maps a key to the position of its record's body.
  private final LongTable strings;
  private final LongTable classesById;
  private final LongTable classesBySerial;
  private final LongTable frames;
  private final LongTable traces;
  private final Map<Method, String> methods = new HashMap<>();

  private final Map<Long, String> sourceFiles = new HashMap<>();

  private record Method(long classNameId, long nameId) {}

  Names(DumpFile file, Scratch scratch) throws IOException {
    this.file = file;
    idBytes = file.idBytes();
    strings = new LongTable(scratch);
    classesById = new LongTable(scratch);
    classesBySerial = new LongTable(scratch);
    frames = new LongTable(scratch);
    traces = new LongTable(scratch);
    file.forEachRecord(this::index);
  }

  private void index(int tag, long body, long end) throws IOException {
    switch (tag) {
      case DumpFile.STRING -> { // id, text
        file.skip(body, idBytes, end);
        strings.put(file.id(body), body);
      }
      case DumpFile.LOAD_CLASS -> { // serial:4, id, trace:4, name
        file.skip(body, 8 + 2L * idBytes, end);
        classesBySerial.put(file.u4(body), body);
        classesById.put(file.id(body + 4), body);
      }
      case DumpFile.FRAME -> { // id, method name, signature, source file, class serial:4, line:4
        file.skip(body, 4L * idBytes + 8, end);
        frames.put(file.id(body), body);
      }
      case DumpFile.TRACE -> { // serial:4, thread:4, count:4, frames
        long first = file.skip(body, 12, end);
        file.skip(first, file.u4(body + 8) * idBytes, end);
        traces.put(file.u4(body), body);
      }
      default -> {}
    }
  }

  String string(long id) throws IOException {
    long body = strings.get(id);
    if (body == 0) {
      throw file.corrupt("the name 0x" + Long.toHexString(id) + " is missing");
    }
    long length = file.u4(body - 4) - idBytes;
    if (length > LONGEST_SYMBOL) {
      throw file.corrupt(body, "a name is " + length + " bytes long");
    }
    // Symbols are in the class file's modified UTF-8, which readUTF decodes after a length.
    byte[] text = file.copy(body + idBytes - 2, (int) length + 2);
    ByteBuffer.wrap(text).putShort((short) length);
    try {
      return new DataInputStream(new ByteArrayInputStream(text)).readUTF().intern();
    } catch (UTFDataFormatException e) {
      throw file.corrupt(body, "a name is not UTF-8 (" + e.getMessage() + ")");
    }
  }

  /** The class's name in the JVM's own form, such as {@code [Ljava/lang/String;}. */
  String internalName(long classId) throws IOException {
    long body = classesById.get(classId);
    if (body == 0) {
      throw file.corrupt("the class 0x" + Long.toHexString(classId) + " has no name");
    }
    return string(classNameId(body));
  }

  /** {@code a.B.method} at that depth of a stack trace, or null if there is no such frame. */
  @Nullable String method(long traceSerial, long depth) throws IOException {
    long trace = traces.get(traceSerial);
    if (trace == 0 || depth >= file.u4(trace + 8)) {
      return null;
    }
    long frame = frames.get(file.id(trace + 12 + depth * idBytes));
    long declarer = frame == 0 ? 0 : classesBySerial.get(file.u4(frame + 4L * idBytes));
    if (declarer == 0) {
      return null;
    }
    Method method = new Method(classNameId(declarer), file.id(frame + idBytes));
    String name = methods.get(method);
    if (name == null) {
      name = typeName(string(method.classNameId())) + "." + string(method.nameId());
      methods.put(method, name);
    }
    return name;
  }

  /** The frames of a stack trace as an exception prints them, without those that are missing. */
  synchronized List<String> stack(long traceSerial) throws IOException {
    long trace = traces.get(traceSerial);
    long depths = trace == 0 ? 0 : file.u4(trace + 8);
    List<String> stack = new ArrayList<>();
    for (long depth = 0; depth < depths; depth++) {
      String method = method(traceSerial, depth);
      if (method != null) {
        stack.add(method + "(" + place(frames.get(file.id(trace + 12 + depth * idBytes))) + ")");
      }
    }
    return stack;
  }

  private String place(long frame) throws IOException {
    int line = (int) file.u4(frame + 4L * idBytes + 4);
    long source = file.id(frame + 3L * idBytes);
    if (line == NATIVE_METHOD) {
      return "Native Method";
    }
    if (strings.get(source) == 0) {
      return "Unknown Source";
    }
    if (!sourceFiles.containsKey(source)) {
      sourceFiles.put(source, string(source));
    }
    return sourceFiles.get(source) + (line > 0 ? ":" + line : "");
  }

  private long classNameId(long loadClass) {
    return file.id(loadClass + 8 + idBytes);
  }

  /** Turns an internal name into what {@link Class#getTypeName()} gives. */
  static String typeName(String internalName) {
    int dimensions = 0;
    while (internalName.startsWith("[", dimensions)) {
      dimensions++;
    }
    String name = internalName.substring(dimensions);
    if (dimensions > 0 && name.startsWith("L") && name.endsWith(";")) {
      name = name.substring(1, name.length() - 1);
    } else if (dimensions > 0 && name.length() == 1) {
      BasicType primitive = BasicType.ofDescriptor(name.charAt(0));
      name = primitive == null ? name : primitive.keyword();
    }
    return HIDDEN_SUFFIX.matcher(name.replace('/', '.')).replaceFirst("/$1")
        + "[]".repeat(dimensions);
  }
}
