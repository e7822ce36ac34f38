package io.leakchaser.examples;

import io.leakchaser.LeakChaser;
import io.leakchaser.Mode;
import io.leakchaser.Transaction;
import io.leakchaser.TransactionId;
import io.leakchaser.examples.plugins.Outline;
import io.leakchaser.examples.plugins.RecentFiles;
import io.leakchaser.examples.plugins.Spelling;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.osgi.framework.BundleException;

/**
 * A leak somewhere among the plug-ins of an editor, narrowed down tier by tier. The plug-ins are
 * bundles in Apache Felix. The bug is ours, in {@link Outline}, and not Felix's. The arguments are
 * the tier and, optionally, {@code fixed}.
 */
public final class Workbench {
  /** The service that each bundle offers. */
  public interface Plugin {
    View open(String file);
  }

  /** What a plug-in adds to one editor. */
  public interface View {
    void close();
  }

  record Editor(String file) {}

  private Workbench() {}

  public static void main(String[] args) throws BundleException, IOException {
    if (args.length == 0) {
      throw new IllegalArgumentException("Expected a tier: H, M or L");
    }
    Bundles bundles = new Bundles(Arguments.isFixed(Arrays.copyOfRange(args, 1, args.length)));
    Plugin outline = bundles.start(Outline.class);
    List<Plugin> all =
        List.of(bundles.start(Spelling.class), outline, bundles.start(RecentFiles.class));
    switch (args[0].strip().toUpperCase(Locale.ROOT)) {
      case "H" -> IntStream.range(0, 5_000).forEach(i -> tierH(editor(i), all));
      case "M" -> IntStream.range(0, 3).forEach(i -> tierM(editor(i), all));
      case "L" -> tierL(editor(0), outline);
      default -> throw new IllegalArgumentException("Expected H, M or L, but got " + args[0]);
    }
    // Felix keeps running, as it would under a real workbench, and its threads would block the end.
    System.exit(0);
  }

  /** Knows nothing about the plug-ins: only that editors are opened and closed again and again. */
  @Transaction
  private static void tierH(@TransactionId Editor editor, List<Plugin> plugins) {
    edit(editor, plugins);
  }

  /** Asks for all that outlasts an editor, but for what a plug-in says is meant to. */
  @Transaction(mode = Mode.CHECK)
  private static void tierM(@TransactionId Editor editor, List<Plugin> plugins) {
    edit(editor, plugins);
  }

  /** Holds the one plug-in that is left to the one rule that it breaks. */
  private static void tierL(Editor editor, Plugin suspect) {
    View view = suspect.open(editor.file());
    LeakChaser.assertDiesBefore(view, editor, "a view goes with its editor");
    view.close();
  }

  private static void edit(Editor editor, List<Plugin> plugins) {
    plugins.stream().map(plugin -> plugin.open(editor.file())).toList().forEach(View::close);
  }

  private static Editor editor(int number) {
    return new Editor("page" + number + ".html");
  }
}
