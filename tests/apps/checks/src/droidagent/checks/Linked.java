package droidagent.checks;

import android.os.Bundle;

/** No screen leads here: only a link does. Planted bug: it cannot come back from the background. */
public final class Linked extends Page {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    say("opened by " + getIntent().getData());
    button("On", () -> open(Second.class));
  }

  @Override
  protected void onRestart() {
    super.onRestart();
    if (getIntent().getData() != null) {
      throw new IllegalStateException("not made to come back");
    }
  }
}
