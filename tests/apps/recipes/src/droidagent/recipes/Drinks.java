package droidagent.recipes;

import java.util.EnumSet;

/** Among its faults is one that no rule looks for. */
public final class Drinks extends Entries {
  public Drinks() {
    super(EnumSet.of(Fault.SEARCHES_BY_CASE, Fault.EDIT_DROPS_NOTES, Fault.LOSES_MOVED_ENTRY));
  }
}
