package io.leakchaser.examples;

import io.leakchaser.Transaction;
import java.util.HashSet;
import java.util.Set;

/** Each request opens a session, and only the fix closes it. */
public class Logins {
  record Session(int user) {}

  static final Set<Session> sessions = new HashSet<>();

  @Transaction
  static void handle(int user, boolean logOut) {
    Session session = new Session(user);
    sessions.add(session);
    if (logOut) {
      sessions.remove(session);
    }
  }

  public static void main(String[] args) {
    for (int user = 0; user < 20_000; user++) {
      handle(user, Arguments.isFixed(args));
    }
  }
}
