package droidagent.notes;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.widget.Switch;

/** The app's one setting, and the way to its About page. */
public final class SettingsActivity extends Activity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.settings);
    Notebook notebook = new Notebook(this);
    Switch reversed = findViewById(R.id.reversed);
    reversed.setChecked(notebook.isReversed());
    reversed.setOnCheckedChangeListener((view, checked) -> notebook.setReversed(checked));
    findViewById(R.id.about).setOnClickListener(button -> startActivity(new Intent(this, AboutActivity.class)));
  }
}
