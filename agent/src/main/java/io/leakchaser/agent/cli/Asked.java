package io.leakchaser.agent.cli;

import io.leakchaser.agent.options.Spelling;
import io.leakchaser.tracker.views.Questions;
import io.leakchaser.tracker.views.Questions.Topic;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options that add views of a dump to its report. */
final class Asked {
  @Option(names = "--threads", description = "Adds the stacks, and what each frame retains.")
  private boolean threads;

  @Option(names = "--histogram", description = "Adds the count and bytes of each class.")
  private boolean histogram;

  @Option(
      names = "--class",
      paramLabel = "NAME",
      split = ",",
      description = "Adds the holders of a class's instances. A simple name will do.")
  private List<String> classes = new ArrayList<>();

  @Option(names = "--tree", description = "Adds the upper levels of the dominator tree.")
  private boolean tree;

  @Option(names = "--loaders", description = "Adds the class loaders, and what pins them.")
  private boolean loaders;

  /** A page has every view, as it is often read by someone who does not have the dump. */
  Questions questions(Main.Format format) throws Failure {
    if (classes.stream().anyMatch(String::isBlank)) {
      throw new Failure("--class needs the name of a class, such as Session or java.lang.String.");
    }
    Set<Topic> topics = EnumSet.allOf(Topic.class);
    topics.removeIf(topic -> format != Main.Format.HTML && !isNamed(topic));
    return new Questions(topics, classes, Spelling::nearest);
  }

  private boolean isNamed(Topic topic) {
    return switch (topic) {
      case THREADS -> threads;
      case HISTOGRAM -> histogram;
      case TREE -> tree;
      case LOADERS -> loaders;
      case LARGEST_CLASSES -> false;
    };
  }
}
