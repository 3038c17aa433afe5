package droidagent.notes;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.widget.EditText;
import android.widget.Toast;

/** Writes a note. Planted bug: the caret is saved as one type and, after a rotation, read as another. */
public final class EditorActivity extends Activity {
  private EditText title;
  private EditText body;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.editor);
    title = findViewById(R.id.title);
    body = findViewById(R.id.body);
    String editing = getIntent().getStringExtra(Intent.EXTRA_TITLE);
    if (editing != null) {
      title.setText(editing);
      body.setText(new Notebook(this).body(editing));
    }
    findViewById(R.id.save).setOnClickListener(button -> save(editing));
  }

  @Override
  protected void onSaveInstanceState(Bundle state) {
    super.onSaveInstanceState(state);
    state.putInt("caret", body.getSelectionStart());
  }

  @Override
  @SuppressWarnings("deprecation") // Its typed successor needs Android 13.
  protected void onRestoreInstanceState(Bundle state) {
    super.onRestoreInstanceState(state);
    body.setSelection(((Long) state.get("caret")).intValue());
  }

  private void save(String oldTitle) {
    String newTitle = title.getText().toString().trim();
    if (newTitle.isEmpty()) {
      Toast.makeText(this, "A note needs a title", Toast.LENGTH_SHORT).show();
      return;
    }
    new Notebook(this).save(oldTitle, newTitle, body.getText().toString());
    setResult(RESULT_OK, new Intent().putExtra(Intent.EXTRA_TITLE, newTitle));
    finish();
  }
}
