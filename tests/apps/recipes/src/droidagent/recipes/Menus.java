package droidagent.recipes;

import java.util.EnumSet;

/** This and the other lists have the faults that those of the launcher would hide. */
public final class Menus extends Entries {
  public Menus() {
    super(EnumSet.of(Fault.DOES_NOT_STORE_NOTES, Fault.EDITS_LAST_ENTRY, Fault.READS_OTHER_FILE));
  }
}
