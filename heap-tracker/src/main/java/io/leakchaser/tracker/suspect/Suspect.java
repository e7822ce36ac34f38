package io.leakchaser.tracker.suspect;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What the reader of a snapshot knows of a tracked object, apart from its place there.
 *
 * @param occasion the same for the objects of one transaction
 * @param weight how many objects it stands for
 * @param origin the same for threads or blocks that one method created, and for assertions of one
 *     line
 * @param jdkMaker stands for the class of the JDK that created it; 0 for any other, or if unknown
 */
public record Suspect(Claim claim, int occasion, float weight, int origin, int jdkMaker) {

  /** Why the object should not be alive. */
  public enum Claim {
    /** It only tells where a holder's members were made. */
    NONE,
    /** Its CHECK transaction is over. */
    CHECKED,
    ASSERTED
  }

  /** The same for a class and all that are nested in it. */
  public static int familyOf(String className) {
    int nested = className.indexOf('$');
    return (nested < 0 ? className : className.substring(0, nested)).hashCode();
  }

  /** There can be some hundred thousand, which is too many to send as JSON. */
  public void writeTo(DataOutput out) throws IOException {
    out.writeUTF(claim.name());
    out.writeInt(occasion);
    out.writeFloat(weight);
    out.writeInt(origin);
    out.writeInt(jdkMaker);
  }

  public static Suspect readFrom(DataInput in) throws IOException {
    return new Suspect(
        Claim.valueOf(in.readUTF()), in.readInt(), in.readFloat(), in.readInt(), in.readInt());
  }
}
