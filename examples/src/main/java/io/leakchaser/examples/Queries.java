package io.leakchaser.examples;

import io.leakchaser.LeakChaser;
import io.leakchaser.Region;
import io.leakchaser.Share;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Tier M. Whatever a query creates must die before the query does. The cached statements don't, so
 * they are an escape until the fix says, with a share, that they are meant to last.
 */
public final class Queries {
  private static final List<String> SQL = List.of("SELECT ? + 1", "SELECT ? * 2", "SELECT ? - 3");
  private static final Map<String, PreparedStatement> statements = new HashMap<>();

  private final Connection connection;
  private final boolean fixed;

  private Queries(Connection connection, boolean fixed) {
    this.connection = connection;
    this.fixed = fixed;
  }

  public static void main(String[] args) throws SQLException {
    boolean fixed = Arguments.isFixed(args);
    Queries queries = new Queries(DriverManager.getConnection("jdbc:h2:mem:"), fixed);
    long total = 0;
    for (int i = 0; i < 300; i++) {
      total += queries.run(new Query(SQL.get(i % SQL.size()), i)).value();
    }
    System.out.println("Total " + total);
  }

  /** The result may outlive the block: its deadline is the death of the query. */
  private Result run(Query query) throws SQLException {
    try (Region region = LeakChaser.transaction(query)) {
      PreparedStatement statement = fixed ? sharedStatement(query.sql()) : statement(query.sql());
      return new Result(execute(statement, query.argument()));
    }
  }

  private PreparedStatement sharedStatement(String sql) throws SQLException {
    try (Region shared = LeakChaser.share()) {
      return statement(sql);
    }
  }

  private PreparedStatement statement(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    return statement;
  }

  /** H2 keeps state from one execution to the next, which is its own business. */
  @Share
  private static long execute(PreparedStatement statement, int argument) throws SQLException {
    statement.setInt(1, argument);
    try (ResultSet rows = statement.executeQuery()) {
      rows.next();
      return rows.getLong(1);
    }
  }

  record Query(String sql, int argument) {}

  record Result(long value) {}
}
