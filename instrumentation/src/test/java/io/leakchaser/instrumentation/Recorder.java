package io.leakchaser.instrumentation;

import io.leakchaser.hook.LeakChaserHook;
import io.leakchaser.hook.LeakChaserListener;
import io.leakchaser.instrumentation.core.Monitor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Writes down what the hook and the monitor hear on the thread that made it. */
class Recorder extends LeakChaserListener implements Monitor {
  record Heard(Object object, int site, int length) {}

  final List<Heard> heard = new ArrayList<>();
  final List<Object> used = new ArrayList<>();
  final List<Class<?>> defined = new ArrayList<>();
  final List<String> regions = new ArrayList<>();
  final List<String> warnings = new CopyOnWriteArrayList<>();
  int linkages;
  int linkageDepth;

  private final Thread thread = Thread.currentThread();
  private boolean inside;

  Recorder listen() {
    // Loads the record's class now: a listener that loaded it would hear itself do so.
    heard.remove(new Heard(this, 0, 0));
    LeakChaserHook.listener = this;
    LeakChaserHook.armed = true;
    return this;
  }

  long timesHeard(Object object) {
    int times = 0;
    for (int i = 0, size = heard.size(); i < size; i++) {
      times += heard.get(i).object() == object ? 1 : 0;
    }
    return times;
  }

  private boolean isListening() {
    return Thread.currentThread().equals(thread) && !inside;
  }

  @Override
  public boolean enter() {
    if (!Thread.currentThread().equals(thread)) {
      return true;
    }
    boolean outside = !inside;
    inside = true;
    return outside;
  }

  @Override
  public void exit() {
    if (Thread.currentThread().equals(thread)) {
      inside = false;
    }
  }

  @Override
  public void warn(String code, String message) {
    warnings.add(code + ": " + message);
  }

  @Override
  public void allocated(Object object, int site) {
    allocatedLong(object, 0, site);
  }

  @Override
  public void allocatedLong(Object array, int length, int site) {
    if (isListening()) {
      inside = true;
      heard.add(new Heard(array, site, length));
      inside = false;
    }
  }

  @Override
  public void classDefined(Class<?> type) {
    if (isListening()) {
      defined.add(type);
    }
  }

  @Override
  public void enterLinkage() {
    if (isListening()) {
      linkages++;
      linkageDepth++;
    }
  }

  @Override
  public void exitLinkage() {
    if (isListening()) {
      linkageDepth--;
    }
  }

  @Override
  public void nameTransaction(String name) {
    regions.add("name " + shorten(name));
  }

  @Override
  public Object enterTransaction(String name, boolean check, Object identifier) {
    regions.add(
        (check ? "CHECK " : "INFER ")
            + shorten(name)
            + (identifier == null ? "" : " " + identifier));
    return "transaction";
  }

  @Override
  public Object enterShare() {
    regions.add("share");
    return "share";
  }

  @Override
  public void exitRegion(Object token) {
    regions.add("exit " + token);
  }

  @Override
  public void used(Object object) {
    used.add(object);
  }

  private static String shorten(String name) {
    return String.valueOf(name).replace(SampleLoader.SAMPLES, "");
  }
}
