package droidagent.notes;

import android.app.Activity;
import android.os.Bundle;
import android.widget.TextView;

/** Reached only by signing in. */
public final class AccountActivity extends Activity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.account);
    Notebook notebook = new Notebook(this);
    this.<TextView>findViewById(R.id.who).setText("Signed in as " + notebook.account());
    findViewById(R.id.sign_out)
        .setOnClickListener(
            button -> {
              notebook.setAccount(null);
              finish();
            });
  }
}
