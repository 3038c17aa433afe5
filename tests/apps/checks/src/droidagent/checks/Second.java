package droidagent.checks;

import android.content.Intent;
import android.os.Bundle;

/** Answers its caller, or starts activities that already exist. */
public final class Second extends Page {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    button(
        "Answer",
        () -> {
          setResult(RESULT_OK, new Intent().putExtra("answer", "42"));
          finish();
        });
    button("Again", () -> open(Second.class));
    button("Home", () -> open(Home.class));
  }

  @Override
  protected void onNewIntent(Intent intent) {
    say("second got a new intent");
  }
}
