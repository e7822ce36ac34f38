package io.leakchaser.examples;

import io.leakchaser.Transaction;
import java.util.HashSet;
import java.util.Set;

/** After the MySQL case: a connection keeps each of its statements until that is closed. */
public final class OpenStatements {
  private static final Connection connection = new Connection();

  private OpenStatements() {}

  public static void main(String[] args) {
    boolean fixed = Arguments.isFixed(args);
    for (int id = 0; id < 20_000; id++) {
      update(id, fixed);
    }
  }

  @Transaction
  private static void update(int id, boolean fixed) {
    Statement statement = connection.createStatement();
    statement.execute("UPDATE accounts SET seen = TRUE WHERE id = " + id);
    if (fixed) {
      statement.close();
    }
  }

  static final class Connection {
    final Set<Statement> openStatements = new HashSet<>();

    Statement createStatement() {
      Statement statement = new Statement(this);
      openStatements.add(statement);
      return statement;
    }
  }

  static final class Statement {
    final Connection owner;
    String lastSql = "";

    Statement(Connection owner) {
      this.owner = owner;
    }

    void execute(String sql) {
      lastSql = sql;
    }

    void close() {
      owner.openStatements.remove(this);
    }
  }
}
