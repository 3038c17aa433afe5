package droidagent.recipes;

import android.app.Activity;
import android.os.Bundle;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import droidagent.recipes.Tasks.Task;

/** The faulty build knows its task only through a static, and changes it in memory even if it is not saved. */
public final class TaskEditor extends Activity {
  static final String INDEX = "index";
  static final int NEW = -1;
  static int editedIndex = NEW;

  private EditText title;
  private Task task;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    int index = Entries.IS_FIXED ? getIntent().getIntExtra(INDEX, NEW) : editedIndex;
    task = index == NEW ? new Task() : Tasks.all(this).get(index);
    title = new EditText(this);
    title.setId(android.R.id.edit);
    title.setHint("Title");
    title.setText(task.title);
    Button save = new Button(this);
    save.setText("Save");
    save.setOnClickListener(view -> {
      task.title = title.getText().toString();
      if (index == NEW) {
        Tasks.all(this).add(task);
      }
      Tasks.store(this);
      finish();
    });
    LinearLayout page = new LinearLayout(this);
    page.addView(title);
    page.addView(save);
    setContentView(page);
  }

  @Override
  protected void onPause() {
    super.onPause();
    if (isFinishing() && !Entries.IS_FIXED) {
      task.title = title.getText().toString();
    }
  }
}
