package droidagent.recipes;

import java.util.EnumSet;

/** The launcher, with a fault for each of the experiments that need no base build. */
public final class Recipes extends Entries {
  public Recipes() {
    super(EnumSet.of(
        Fault.KEEPS_CANCELLED_EDIT,
        Fault.DOES_NOT_STORE_EDIT,
        Fault.DOES_NOT_STORE_DELETION,
        Fault.DOUBLES_QUOTES,
        Fault.DELETES_BY_TITLE));
  }
}
