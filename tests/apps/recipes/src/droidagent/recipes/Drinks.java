package droidagent.recipes;

import java.util.EnumSet;

/** A list whose search needs the title's very case, and that has a fault which no rule looks for. */
public final class Drinks extends Entries {
  public Drinks() {
    super(EnumSet.of(Fault.SEARCHES_BY_CASE, Fault.LOSES_MOVED_ENTRY));
  }
}
