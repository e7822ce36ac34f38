package io.leakchaser.tracker.hprof;

import java.util.ArrayList;
import java.util.List;

/**
 * A class as the dump has it, with names and other classes still given by id.
 *
 * <pre>
 * tag  id  trace:4  superclass  loader  signers  domain  reserved  reserved  bytes:4
 * count:2 (index:2 type:1 value)*   count:2 (name type:1 value)*   count:2 (name type:1)*
 * </pre>
 *
 * @param links where the ids of the superclass, loader, signers and protection domain start
 */
record ClassRecord(long id, long links, List<Field> statics, List<Field> instanceFields, long end) {
  // The order of the links.
  static final int SUPERCLASS = 0;
  static final int LOADER = 1;
  static final int SIGNERS = 2;
  static final int PROTECTION_DOMAIN = 3;

  /** {@code valueAt} is a position in the file, for a static field only. */
  record Field(long nameId, BasicType type, long valueAt) {}

  static ClassRecord read(DumpFile file, long start, long limit) throws CorruptDumpException {
    int idBytes = file.idBytes();
    List<Field> statics = new ArrayList<>();
    List<Field> instanceFields = new ArrayList<>();

    long at = file.skip(start, 1 + 7L * idBytes + 8 + 2, limit);
    for (int constants = file.u2(at - 2); constants > 0; constants--) {
      at = file.skip(at, 2 + 1, limit);
      at = file.skip(at, file.type(at - 1).bytes(idBytes), limit);
    }
    at = file.skip(at, 2, limit);
    for (int left = file.u2(at - 2); left > 0; left--) {
      long value = file.skip(at, idBytes + 1L, limit);
      BasicType type = file.type(value - 1);
      statics.add(new Field(file.id(at), type, value));
      at = file.skip(value, type.bytes(idBytes), limit);
    }
    at = file.skip(at, 2, limit);
    for (int left = file.u2(at - 2); left > 0; left--) {
      long next = file.skip(at, idBytes + 1L, limit);
      instanceFields.add(new Field(file.id(at), file.type(next - 1), 0));
      at = next;
    }
    return new ClassRecord(
        file.id(start + 1), start + 1 + idBytes + 4, statics, instanceFields, at);
  }
}
