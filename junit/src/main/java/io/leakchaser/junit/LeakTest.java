package io.leakchaser.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test that fails, with the finding as its message, if it leaks. It attaches the agent to the
 * JVM, unless that is running already.
 *
 * <pre>{@code
 * @LeakTest void closingReleasesTheSession() { pool.open().close(); }
 * @LeakTest(repeat = 2_000) void lookupsDoNotPileUp() { cache.lookup(newKey()); }
 * }</pre>
 *
 * <p>The method runs as one {@code CHECK} transaction, judged as it returns and so before
 * {@code @AfterEach}: what it created must be dead by then, unless it was shared. What the test
 * instance keeps in its own fields is excused, but not what a fixture in such a field keeps.
 *
 * <p>The verdict covers the transactions that the test causes, such as a controller's: on its own
 * thread and, unless tests run in parallel, on others. Earlier tests have no part in it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Test
@ExtendWith(LeakTestExtension.class)
public @interface LeakTest {
  /**
   * Returns how often the method is called, on one instance and between one {@code @BeforeEach} and
   * one {@code @AfterEach}. Above 1, each call is an {@code INFER} transaction, and the test fails
   * for what piles up, in its own fields too. One object for each call takes 24 calls to show.
   */
  int repeat() default 1;

  /**
   * Returns how often the method is called before the judged calls. What those calls keep, such as
   * the entries of a framework's caches, is not the test's leak.
   */
  int warmup() default 0;
}
