package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.census.Reading;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row over time. */
public final class Watch {
  private final String key;
  private final History history = new History();
  private @Nullable Rise rise;
  private @Nullable Rise reported;
  private boolean isRiseKnown = true;

  /** Null until a walk has noted a member of the row. */
  private @Nullable Witnesses witnesses;

  /** How many censuses in a row have not met it. */
  int missed;

  Watch(String key) {
    this.key = key;
  }

  /** Returns whether the row has changed. */
  boolean add(Measurement measurement, int mostKept) {
    boolean lostSome =
        measurement.reading().shape() == Reading.Shape.CUT
            && !history.points().isEmpty()
            && measurement.reading().entries() <= latest().entries();

    boolean changed = !lostSome && history.add(measurement, mostKept);
    isRiseKnown &= !changed && rise == null;
    return changed;
  }

  public String key() {
    return key;
  }

  /** Oldest first. The last is the present. */
  public List<Measurement> history() {
    return Collections.unmodifiableList(history.points());
  }

  public Reading latest() {
    return history.points().get(history.points().size() - 1).reading();
  }

  /** The latest reading at or before that time; nothing if the history begins later. */
  public Reading readingAt(double seconds) {
    Reading reading = Reading.NOTHING;
    for (Measurement point : history.points()) {
      reading = point.at().seconds() <= seconds ? point.reading() : reading;
    }
    return reading;
  }

  public @Nullable Rise rise() {
    if (!isRiseKnown) {
      rise = Trend.rise(history.points());
      rise = witnesses == null ? rise : witnesses.confirm(rise, history.points());
      isRiseKnown = true;
    }
    return rise;
  }

  boolean turnsOver() {
    return witnesses != null && witnesses.sawTurnover();
  }

  /** To be called after the census has been recorded, and before its rise is asked for. */
  public void callWitnesses(Witnesses.Call call) {
    witnesses = witnesses == null ? new Witnesses() : witnesses;
    witnesses.call(call, history.points().get(history.points().size() - 1));
  }

  /** If it is a finding, the rise that made it one. */
  public @Nullable Rise reported() {
    return reported;
  }

  /** A finding stays one until it is measured to have stopped. Null ends it. */
  public void setReported(@Nullable Rise since) {
    reported = since == null || reported == null ? since : reported;
  }

  /** Between two measurements, in proportion. */
  public double entriesAt(double seconds) {
    Measurement before = history.points().get(0);
    for (Measurement point : history.points()) {
      if (point.at().seconds() > seconds && point.at().seconds() > before.at().seconds()) {
        double part =
            Math.max(0, seconds - before.at().seconds())
                / (point.at().seconds() - before.at().seconds());
        return before.reading().entries()
            + part * (point.reading().entries() - before.reading().entries());
      }
      before = point;
    }
    return (double) before.reading().entries();
  }
}
