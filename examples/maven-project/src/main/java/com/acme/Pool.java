package com.acme;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;

/** Knows its open sessions, and the last few names that were looked up. */
public final class Pool {
  private final List<Session> sessions = new LinkedList<>();
  private final Deque<String> recent = new ArrayDeque<>();

  public Session open() {
    Session session = new Session();
    sessions.add(session);
    return session;
  }

  public void lookup(String name) {
    recent.add(name);
    if (recent.size() > 50) {
      recent.remove();
    }
  }

  public final class Session implements AutoCloseable {
    @Override
    public void close() {
      // The fix. Take it out, and closingReleasesTheSession fails.
      sessions.remove(this);
    }
  }
}
