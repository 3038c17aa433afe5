package droidagent.recipes;

import java.util.EnumSet;

/** A list that shows a new entry only after a restart. */
public final class Sauces extends Entries {
  public Sauces() {
    super(EnumSet.of(Fault.DOES_NOT_SHOW_NEW_ENTRY));
  }
}
