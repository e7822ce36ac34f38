package app;

import io.reactivex.Observable;
import io.reactivex.Observer;
import io.reactivex.disposables.Disposable;
import io.reactivex.subjects.PublishSubject;

/** Each request publishes a quote to a feed that replays only the latest one. */
public final class Workload {
  private record Quote(String symbol, long cents) {}

  private final PublishSubject<Quote> quotes = PublishSubject.create();
  private final Ticker closedTicker = new Ticker();

  public Workload(boolean fixed) {
    Observable<Quote> latest = quotes.replay(1).autoConnect();
    latest.subscribe(closedTicker);
    quotes.onNext(new Quote("opening", 0));
    closedTicker.subscription.dispose();
  }

  public void request(int i) {
    quotes.onNext(new Quote("symbol" + i % 50, i));
  }

  private static final class Ticker implements Observer<Quote> {
    Disposable subscription;

    @Override
    public void onSubscribe(Disposable subscription) {
      this.subscription = subscription;
    }

    @Override
    public void onNext(Quote quote) {}

    @Override
    public void onError(Throwable error) {}

    @Override
    public void onComplete() {}
  }
}
