package io.leakchaser.tracker.analysis;

import io.leakchaser.tracker.verdict.Enlargement;
import io.leakchaser.tracker.verdict.Moment;
import io.leakchaser.tracker.verdict.Survivor;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What the analysis knows of a tracked object, apart from its place in the snapshot.
 *
 * @param type the number of its transaction's type, or {@link Survivor#UNOWNED}
 * @param weight how many objects it stands for, and bytes how much memory
 * @param importance its weight as evidence, beside other suspects
 * @param origin the same for threads or blocks that one method created, and for assertions of one
 *     line
 * @param deadEntrySince the second at which it was first seen to be a cleared reference, or part of
 *     a dead entry; infinite if never
 * @param steps a growing array's earlier lengths
 */
public record Suspect(
    Claim claim,
    Moment birth,
    int type,
    long ordinal,
    float weight,
    float bytes,
    int site,
    float siteStart,
    float siteBirths,
    float importance,
    int origin,
    boolean madeByJdk,
    boolean hasStack,
    float deadEntrySince,
    List<Enlargement> steps) {

  /** Why the object should not be alive. */
  public enum Claim {
    /** Only if such objects pile up. */
    INFERRED,
    /** Its CHECK transaction is over. */
    CHECKED,
    ASSERTED,
    /** Only if it keeps growing. */
    ENLARGED
  }

  public Survivor asSurvivor() {
    return new Survivor(
        birth,
        type,
        ordinal,
        importance,
        bytes,
        new Survivor.Origin(site, siteStart, siteBirths, weight));
  }

  /** There can be some hundred thousand, which is too many to send as JSON. */
  public void writeTo(DataOutput out) throws IOException {
    out.writeUTF(claim.name());
    write(birth, out);
    out.writeInt(type);
    out.writeLong(ordinal);
    out.writeFloat(weight);
    out.writeFloat(bytes);
    out.writeInt(site);
    out.writeFloat(siteStart);
    out.writeFloat(siteBirths);
    out.writeFloat(importance);
    out.writeInt(origin);
    out.writeBoolean(madeByJdk);
    out.writeBoolean(hasStack);
    out.writeFloat(deadEntrySince);
    out.writeByte(steps.size());
    for (Enlargement step : steps) {
      out.writeInt(step.length());
      write(step.moment(), out);
    }
  }

  public static Suspect readFrom(DataInput in) throws IOException {
    return new Suspect(
        Claim.valueOf(in.readUTF()),
        readMoment(in),
        in.readInt(),
        in.readLong(),
        in.readFloat(),
        in.readFloat(),
        in.readInt(),
        in.readFloat(),
        in.readFloat(),
        in.readFloat(),
        in.readInt(),
        in.readBoolean(),
        in.readBoolean(),
        in.readFloat(),
        readSteps(in));
  }

  private static void write(Moment moment, DataOutput out) throws IOException {
    out.writeLong(moment.transactions());
    out.writeFloat(moment.work());
    out.writeFloat(moment.seconds());
  }

  private static Moment readMoment(DataInput in) throws IOException {
    return new Moment(in.readLong(), in.readFloat(), in.readFloat());
  }

  private static List<Enlargement> readSteps(DataInput in) throws IOException {
    List<Enlargement> steps = new ArrayList<>();
    for (int left = in.readByte(); left > 0; left--) {
      steps.add(new Enlargement(in.readInt(), readMoment(in)));
    }
    return List.copyOf(steps);
  }
}
