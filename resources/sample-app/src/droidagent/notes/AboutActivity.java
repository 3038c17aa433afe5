package droidagent.notes;

import android.app.Activity;
import android.os.Bundle;

/** A page of text. */
public final class AboutActivity extends Activity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.about);
  }
}
