package droidagent.notes;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.os.Bundle;
import android.widget.TextView;
import android.widget.Toast;

/** Shows a note. Planted bug: "Print" assumes that the title is long enough to fill the page's header. */
public final class NoteActivity extends Activity {
  private static final int HEADER_WIDTH = 40;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.note);
    findViewById(R.id.edit)
        .setOnClickListener(button -> startActivityForResult(new Intent(this, EditorActivity.class).putExtras(getIntent()), 0));
    findViewById(R.id.print).setOnClickListener(button -> print());
    findViewById(R.id.delete).setOnClickListener(button -> confirmDelete());
  }

  @Override
  protected void onActivityResult(int request, int result, Intent saved) {
    if (result == RESULT_OK) {
      getIntent().putExtras(saved);
    }
  }

  @Override
  protected void onResume() {
    super.onResume();
    this.<TextView>findViewById(R.id.title).setText(title());
    this.<TextView>findViewById(R.id.body).setText(new Notebook(this).body(title()));
  }

  private String title() {
    return getIntent().getStringExtra(Intent.EXTRA_TITLE);
  }

  private void print() {
    Toast.makeText(this, "Printing " + title().substring(0, HEADER_WIDTH), Toast.LENGTH_SHORT).show();
  }

  private void confirmDelete() {
    new AlertDialog.Builder(this)
        .setMessage("Delete this note?")
        .setNegativeButton("Keep", null)
        .setPositiveButton(
            "Delete",
            (dialog, which) -> {
              new Notebook(this).delete(title());
              finish();
            })
        .show();
  }
}
