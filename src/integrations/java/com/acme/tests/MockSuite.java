package com.acme.tests;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import com.acme.tests.Suites.Pool;
import com.acme.tests.Suites.Session;
import io.leakchaser.junit.LeakTest;

/** A mock keeps each session that it has been told of. */
@SuppressWarnings("DirectInvocationOnMock") // It stands in for the code under test.
public class MockSuite {
  interface Listener {
    boolean opened(Session session);
  }

  private final Pool pool = new Pool();
  private final Listener listener = mock(Listener.class);
  Session last;

  private Session open() {
    Session session = pool.open();
    listener.opened(session);
    return session;
  }

  @LeakTest
  void closes() {
    when(listener.opened(any())).thenReturn(true);
    last = open();
    pool.close(last);
    verify(listener).opened(last);
  }

  @LeakTest
  void makesItsOwnMock() {
    Runnable task = mock(Runnable.class);
    task.run();
    verify(task).run();
  }

  @LeakTest
  void forgetsToClose() {
    open();
  }

  @LeakTest(repeat = 200)
  void closesEveryTime() {
    pool.close(open());
  }

  @LeakTest(repeat = 200)
  void pilesUp() {
    open();
  }
}
