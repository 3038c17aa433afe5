package droidagent.checks;

import android.os.Bundle;
import android.util.Log;
import android.widget.EditText;
import android.widget.Toast;
import java.util.Locale;

/** Gives back what was typed, in every way that an app can. */
public final class Echo extends Page {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    EditText field = add(new EditText(this));
    field.setHint("API token");
    button("Show", () -> show(field.getText().toString()));
    button(
        "Throw",
        () -> {
          throw new IllegalArgumentException("refused " + field.getText());
        });
  }

  private void show(String text) {
    say("<script>alert(1)</script> </screen> " + text);
    button(text.toUpperCase(Locale.ROOT), () -> {});
    Log.w("Echo", "typed " + text);
    Toast.makeText(this, "Kept " + text, Toast.LENGTH_SHORT).show();
  }
}
