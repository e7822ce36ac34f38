package io.leakchaser.tracker.watch;

import io.leakchaser.tracker.run.Moment;

/** The clocks along which a history can be read. */
enum Scale {
  TRANSACTIONS,
  WORK,
  SECONDS;

  double of(Moment moment) {
    return this == TRANSACTIONS
        ? (double) moment.transactions()
        : this == WORK ? moment.work() : moment.seconds();
  }
}
