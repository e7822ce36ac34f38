package io.leakchaser.tracker.live;

import io.leakchaser.tracker.verdict.Enlargement;
import io.leakchaser.tracker.verdict.Moment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A long array or string, with the lengths of those that it has replaced. */
public final class GrowingArray extends Tracked {
  private static final int MOST_STEPS = 8;

  final int length;
  private final Enlargement[] steps;

  GrowingArray(
      @Nullable Object array,
      int length,
      @Nullable GrowingArray before,
      Site site,
      @Nullable Owner owner,
      Moment birth) {
    super(array, site, owner, 1, birth, (float) site.births);
    this.length = length;
    Enlargement[] earlier = before == null ? new Enlargement[0] : before.steps;
    // An array that grows by one element at a time is recorded as if it grew by quarters.
    if (earlier.length > 0 && length < earlier[earlier.length - 1].length() * 1.25) {
      steps = earlier;
    } else {
      int kept = Math.min(earlier.length, MOST_STEPS - 1);
      steps = new Enlargement[kept + 1];
      System.arraycopy(earlier, earlier.length - kept, steps, 0, kept);
      steps[kept] = new Enlargement(length, birth());
    }
  }

  public List<Enlargement> steps() {
    return List.of(steps);
  }

  boolean isNewStep() {
    return steps.length > 1 && steps[steps.length - 1].length() == length;
  }

  @Override
  public boolean isExact() {
    return false;
  }
}
