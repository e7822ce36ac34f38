package io.leakchaser.instrumentation.causes.reading;

import io.leakchaser.instrumentation.causes.flow.Symbol;
import io.leakchaser.instrumentation.causes.flow.Symbol.Computed;
import io.leakchaser.instrumentation.causes.flow.Symbol.Stored;
import io.leakchaser.tracker.code.HolderPath;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The two sides of a comparison, one less the other.
 *
 * @param measure the term that stands for the container's size or weight, or for the present time
 */
public record Formula(Symbol difference, Symbol measure) {
  static Stream<Symbol> termsOf(Symbol symbol) {
    return symbol instanceof Computed sum
        ? Stream.concat(termsOf(sum.left()), termsOf(sum.right()))
        : Stream.of(symbol);
  }

  /** The same, with nothing in it that would keep parsed code in memory. */
  Formula detached() {
    return new Formula(detach(difference), measure);
  }

  private static Symbol detach(Symbol symbol) {
    if (symbol instanceof Computed sum) {
      return new Computed(detach(sum.left()), sum.operator(), detach(sum.right()), sum.depth());
    }
    return symbol.dependence() == Symbol.ON_OTHER ? Symbol.Plain.UNKNOWN : symbol;
  }

  /** Positive if it rises with the measure, negative if it falls, and else 0. */
  double slope() {
    return evaluate(difference, term -> valueOf(term, 1, unread -> 1))
        - evaluate(difference, term -> valueOf(term, 0, unread -> 1));
  }

  /** Whether it has no limit in it, as where an entry's deadline is compared with the clock. */
  boolean isBare() {
    return evaluate(difference, term -> valueOf(term, 0, unread -> Double.NaN)) == 0;
  }

  /** The measure at which the two sides are equal, or NaN if a term cannot be read. */
  double limit(HolderPath path) {
    ToDoubleFunction<Symbol> fields =
        term -> term instanceof Stored field ? read(field, path) : Double.NaN;
    double atZero = evaluate(difference, term -> valueOf(term, 0, fields));
    // A step of the limit's own size, which a huge limit cannot swallow.
    double step = Math.max(1, Math.abs(atZero));
    return -atZero * step / (evaluate(difference, term -> valueOf(term, step, fields)) - atZero);
  }

  static double read(Stored field, HolderPath path) {
    String statics = field.statics();
    Number number =
        statics == null
            ? path.number(field.link(), field.fields())
            : path.staticNumber(statics.replace('/', '.'), field.fields());
    return number == null ? Double.NaN : number.doubleValue();
  }

  /** An entry is taken to be from time 0, so that the present time is its age. */
  private double valueOf(Symbol term, double measured, ToDoubleFunction<Symbol> others) {
    if (term.equals(measure)) {
      return term instanceof Symbol.Now now ? measured * now.perMillisecond() : measured;
    } else if (term instanceof Symbol.Constant constant) {
      return constant.value();
    }
    return term.dependsOn(Symbol.ON_ENTRY) ? 0 : others.applyAsDouble(term);
  }

  private static double evaluate(Symbol symbol, ToDoubleFunction<Symbol> terms) {
    if (!(symbol instanceof Computed sum)) {
      return terms.applyAsDouble(symbol);
    }
    double left = evaluate(sum.left(), terms);
    double right = evaluate(sum.right(), terms);
    return switch (sum.operator()) {
      case '+' -> left + right;
      case '-' -> left - right;
      case '*' -> left * right;
      default -> left / right;
    };
  }
}
