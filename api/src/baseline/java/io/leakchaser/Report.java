package io.leakchaser;

import java.util.List;

public interface Report {
  String status();

  List<Finding> findings();

  List<Finding> notes();

  List<Warning> warnings();

  List<TransactionCount> transactions();

  void assertNoLeaks();

  record Warning(String code, String message) {}

  record TransactionCount(String name, String mode, long count) {}
}
