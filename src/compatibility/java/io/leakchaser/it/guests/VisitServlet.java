package io.leakchaser.it.guests;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Gives the agent every chance to keep its loader: records, stacks, assertions, probes, checks. */
public final class VisitServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final List<Visit> VISITS = new ArrayList<>();

  public static final class Visit {}

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    remember();
    LeakChaser.assertDiesBeforeAlloc(new Visit(), Visit.class);
    boolean found =
        request.getParameter("check") != null
            && LeakChaser.check().findings().stream()
                .anyMatch(finding -> finding.className().equals(Visit.class.getName()));
    response.getWriter().print(found ? "found" : "visit " + VISITS.size());
  }

  @Transaction(mode = Mode.CHECK)
  private static void remember() {
    VISITS.add(new Visit());
  }
}
