package io.leakchaser;

import java.util.List;

public interface Finding {
  String id();

  String kind();

  String className();

  long count();

  long bytes();

  boolean estimated();

  String usage();

  long staleness();

  String transaction();

  String holder();

  List<String> otherHolders();

  List<String> stack();

  List<String> path();

  Rate rate();

  String message();

  String explanation();

  String reason();

  String pool();

  String severity();

  String library();

  Cause cause();

  record Cause(
      String pattern,
      String at,
      List<String> add,
      List<String> remove,
      Double removedShare,
      String why) {}

  record Rate(
      Double objectsPerTransaction,
      Double bytesPerTransaction,
      double objectsPerHour,
      double bytesPerHour) {}
}
