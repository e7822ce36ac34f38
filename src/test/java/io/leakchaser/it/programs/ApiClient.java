package io.leakchaser.it.programs;

import io.leakchaser.Finding;
import io.leakchaser.LeakChaser;
import io.leakchaser.Region;
import io.leakchaser.Report;

/** Prints what the API says of one escape or, given "fixed", of none. */
public final class ApiClient {
  static Item kept;

  public static void main(String[] args) {
    try (Region region = LeakChaser.transaction(new Object())) {
      kept = args.length == 0 ? new Item() : LeakChaser.share(Item::new);
    }
    Report report = LeakChaser.check();
    System.out.println("active: " + LeakChaser.isActive());
    System.out.println("status: " + report.status());
    for (Finding f : report.findings()) {
      System.out.println(
          "finding: " + f.kind() + " " + f.count() + " " + f.className() + " " + f.holder());
    }
    try {
      report.assertNoLeaks();
    } catch (AssertionError e) {
      System.out.println("thrown: " + e.getMessage());
    }
    Runtime.getRuntime().halt(0);
  }
}
