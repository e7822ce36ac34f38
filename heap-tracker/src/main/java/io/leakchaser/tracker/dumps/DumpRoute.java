package io.leakchaser.tracker.dumps;

import io.leakchaser.tracker.census.Pile;
import io.leakchaser.tracker.code.Route;
import io.leakchaser.tracker.graph.Fields;
import io.leakchaser.tracker.graph.HeapClass;
import io.leakchaser.tracker.graph.HeapField;
import io.leakchaser.tracker.graph.HeapGraph;

/** A route in a dump. */
final class DumpRoute extends Route {
  private final DumpCensus census;

  DumpRoute(DumpCensus census, Pile pile) {
    super(census.heap(), pile);
    this.census = census;
  }

  @Override
  protected Fields fieldsOf(int link) {
    return census.heap().fieldsOf(objects.get(link));
  }

  @Override
  protected Fields staticsOf(String className) {
    return census.dump().classes().stream()
        .filter(type -> type.name().equals(className) && type.object() != HeapGraph.NONE)
        .findFirst()
        .<Fields>map(type -> new Statics(census, type))
        .orElse(Fields.NOTHING);
  }

  private record Statics(DumpCensus census, HeapClass owner) implements Fields {
    @Override
    public boolean has(String name) {
      return owner.field(name, true) != null;
    }

    @Override
    public Fields at(String name) {
      return census.heap().fieldsOf(census.dump().reference(owner.object(), name));
    }

    @Override
    public long number(String name) {
      HeapField field = owner.field(name, true);
      return field == null ? ABSENT : census.heap().fieldsOf(owner.object()).number(field);
    }
  }
}
