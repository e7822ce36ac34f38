package io.leakchaser.junit;

import io.leakchaser.Mode;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;

/** What tests need beyond the API: transactions with given names, and a check of one test alone. */
interface Agent {
  ExtensionContext.Namespace NAMESPACE = ExtensionContext.Namespace.create(Agent.class);

  /** The running agent, or else why there is none. */
  record Search(@Nullable Agent agent, String obstacle) {
    /** Fails with the obstacle if there is no agent. */
    Agent require(String user) {
      if (agent == null) {
        throw new AssertionError(user + " needs the LeakChaser agent, which " + obstacle);
      }
      return agent;
    }
  }

  /** Attaches the agent unless it is running. That is tried once for each run of JUnit. */
  static Search in(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(Agent.class, key -> SelfAttach.search(), Search.class);
  }

  /** Runs the work as a transaction. */
  void run(String name, Mode mode, Executable work) throws Throwable;

  /**
   * Runs a test's calls, and judges the transactions that they cause.
   *
   * @param alone whether no other test runs meanwhile, so that other threads work for this one
   */
  TestOutcome judge(Mode mode, boolean alone, Calls calls) throws Throwable;

  /** A test's calls. */
  interface Calls {
    /** Between calls, they can have the agent measure what the test has left so far. */
    void make(Runnable measure) throws Throwable;
  }

  /** Judges the whole program. */
  TestOutcome check();
}
