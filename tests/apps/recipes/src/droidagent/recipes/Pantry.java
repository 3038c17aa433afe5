package droidagent.recipes;

import java.util.EnumSet;

/** A list that is only ever in memory, and does not promise more. */
public final class Pantry extends Entries {
  public Pantry() {
    super(EnumSet.of(Fault.DOES_NOT_STORE_ENTRY));
  }

  @Override
  String saveLabel() {
    return "OK";
  }
}
