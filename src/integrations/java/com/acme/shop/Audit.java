package com.acme.shop;

import java.util.ArrayList;
import java.util.List;

/** Keeps the recent sessions: all of them with -Dleak=true, which is the bug. */
final class Audit {
  static final Audit INSTANCE = new Audit();
  private static final boolean LEAKS = Boolean.getBoolean("leak");

  private final List<Session> recent = new ArrayList<>();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Session(String path, byte[] token) {}

  synchronized void login(String path) {
    recent.add(new Session(path, new byte[200]));
    if (!LEAKS && recent.size() > 100) {
      recent.remove(0);
    }
  }
}
