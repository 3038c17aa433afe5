package droidagent.recipes;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.CheckBox;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import droidagent.recipes.Tasks.Task;
import java.util.List;
import java.util.Locale;

/** The faulty build opens a row by its place on the screen, and stores neither a checkbox nor an undone deletion. */
public final class TaskList extends Activity {
  private static final long UNDO_MILLIS = 4000;

  private LinearLayout page;
  private LinearLayout rows;
  private EditText search;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    button(page, "Add task", () -> edit(TaskEditor.NEW));
    search = new EditText(this);
    search.setHint("Search");
    search.setSingleLine();
    search.setOnEditorActionListener((view, action, event) -> {
      show();
      return true;
    });
    page.addView(search);
    rows = new LinearLayout(this);
    rows.setOrientation(LinearLayout.VERTICAL);
    page.addView(rows);
    setContentView(page);
  }

  @Override
  protected void onResume() {
    super.onResume();
    show();
  }

  private void show() {
    rows.removeAllViews();
    for (Task task : Tasks.all(this)) {
      if (task.title.toLowerCase(Locale.ROOT).contains(search.getText().toString().toLowerCase(Locale.ROOT))) {
        rows.addView(rowOf(task, rows.getChildCount()));
      }
    }
  }

  private View rowOf(Task task, int place) {
    CheckBox done = new CheckBox(this);
    done.setChecked(task.isDone);
    done.setOnCheckedChangeListener((view, isChecked) -> {
      task.isDone = isChecked;
      storeIfFixed();
    });
    TextView title = new TextView(this);
    title.setText(task.title);
    title.setOnClickListener(view -> edit(Entries.IS_FIXED ? Tasks.all(this).indexOf(task) : place));
    LinearLayout row = new LinearLayout(this);
    row.addView(done);
    row.addView(title);
    button(row, "Delete", () -> delete(task));
    return row;
  }

  private void edit(int index) {
    TaskEditor.editedIndex = index;
    startActivity(new Intent(this, TaskEditor.class).putExtra(TaskEditor.INDEX, index));
  }

  private void delete(Task task) {
    List<Task> all = Tasks.all(this);
    all.remove(task);
    Tasks.store(this);
    show();
    Button undo = button(page, "Undo", () -> {
      if (!all.contains(task)) {
        all.add(task);
      }
      storeIfFixed();
      show();
    });
    page.postDelayed(() -> page.removeView(undo), UNDO_MILLIS);
  }

  private void storeIfFixed() {
    if (Entries.IS_FIXED) {
      Tasks.store(this);
    }
  }

  private Button button(LinearLayout parent, String label, Runnable action) {
    Button button = new Button(this);
    button.setText(label);
    button.setOnClickListener(view -> action.run());
    parent.addView(button);
    return button;
  }
}
