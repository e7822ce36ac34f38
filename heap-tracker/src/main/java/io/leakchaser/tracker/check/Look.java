package io.leakchaser.tracker.check;

import io.leakchaser.tracker.analysis.Group;
import io.leakchaser.tracker.live.TransactionType;
import io.leakchaser.tracker.report.Warning;
import io.leakchaser.tracker.watch.Sighting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one walk or snapshot showed.
 *
 * @param complete whether it took in all of the heap
 * @param liveBytes the size of all that it took in
 * @param immortalIdentifiers the transactions whose identifiers stay alive
 * @param gaps the warnings for what it could not see, each of which makes a report partial
 */
record Look(
    List<Sighting> sightings,
    boolean complete,
    long liveBytes,
    List<TransactionType> immortalIdentifiers,
    List<Warning> gaps) {
  static final Look NOTHING = new Look(List.of(), true, 0, List.of(), List.of());

  static Look failed(Warning cause) {
    return new Look(List.of(), false, 0, List.of(), List.of(cause));
  }

  /** A snapshot sees more than this walk, except for the references that its collection cleared. */
  Look improvedBy(Look snapshot) {
    Map<String, Sighting> walked = new LinkedHashMap<>();
    sightings.forEach(seen -> walked.putIfAbsent(seen.group().key(), seen));
    List<Sighting> both = new ArrayList<>();
    if (!snapshot.complete) {
      // Sites are all that a failed snapshot has, and the walk may have named their holder.
      both.addAll(sightings);
      snapshot.sightings.stream()
          .filter(site -> sightings.stream().noneMatch(seen -> seen.group().births().areSteady()))
          .forEach(both::add);
      return new Look(both, complete, liveBytes, immortalIdentifiers, gaps);
    }
    sightings.stream()
        .filter(seen -> seen.group().nature() == Group.Nature.CLEARED)
        .forEach(both::add);
    for (Sighting seen : snapshot.sightings) {
      Sighting live = walked.get(seen.group().key());
      boolean alike = live != null && live.group().className().equals(seen.group().className());
      both.add(seen.withGauge(live != null && alike ? live.gauge() : null));
    }
    return new Look(both, true, liveBytes, snapshot.immortalIdentifiers, List.of());
  }
}
