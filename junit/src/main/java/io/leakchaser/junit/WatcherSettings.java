package io.leakchaser.junit;

import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.commons.support.AnnotationSupport;

/** What the user has asked of the watcher. */
final class WatcherSettings {
  static final String WATCH = "junit.leakchaser.watch";
  static final String FAIL_ON_FINDINGS = "junit.leakchaser.failOnFindings";

  private static final String AUTODETECTION = "junit.jupiter.extensions.autodetection.enabled";
  private static final String INCLUDED = "junit.jupiter.extensions.autodetection.include";

  private WatcherSettings() {}

  static boolean failsOnFindings(ExtensionContext context) {
    return switchOf(FAIL_ON_FINDINGS, context).orElse(false);
  }

  /** A project may have autodetection on for other extensions, and want only leak tests of ours. */
  static boolean isWanted(ExtensionContext context) {
    boolean autodetected = Boolean.parseBoolean(parameter(AUTODETECTION, context));
    boolean configured =
        context.getConfigurationParameter(FAIL_ON_FINDINGS).isPresent()
            || parameter(INCLUDED, context).contains("LeakWatcher");
    return !autodetected || switchOf(WATCH, context).orElse(configured) || isRegistered(context);
  }

  private static boolean isRegistered(ExtensionContext context) {
    return context.getElement().filter(WatcherSettings::registers).isPresent()
        || context.getParent().filter(WatcherSettings::isRegistered).isPresent();
  }

  private static boolean registers(AnnotatedElement element) {
    return AnnotationSupport.findRepeatableAnnotations(element, ExtendWith.class).stream()
            .anyMatch(with -> List.of(with.value()).contains(LeakWatcher.class))
        || (element instanceof Class<?> type
            && AnnotationSupport.findAnnotatedFields(type, RegisterExtension.class).stream()
                .anyMatch(field -> field.getType() == LeakWatcher.class));
  }

  private static String parameter(String name, ExtensionContext context) {
    return context.getConfigurationParameter(name).orElse("").strip();
  }

  private static Optional<Boolean> switchOf(String name, ExtensionContext context) {
    return context
        .getConfigurationParameter(name)
        .map(
            value ->
                switch (value.strip().toLowerCase(Locale.ROOT)) {
                  case "true", "on", "yes", "" -> true;
                  case "false", "off", "no" -> false;
                  default ->
                      throw new ExtensionConfigurationException(
                          "bad value '" + value + "' for " + name + ": expected true or false");
                });
  }
}
