package droidagent.checks;

import android.app.AlertDialog;
import android.content.res.Configuration;
import android.os.Bundle;
import android.view.inputmethod.EditorInfo;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.HorizontalScrollView;
import android.widget.LinearLayout;
import android.widget.ListView;
import android.widget.PopupMenu;
import android.widget.TextView;
import android.widget.Toast;

/** One control for each of the helper's gestures. */
public final class Controls extends Page {
  private Button menu;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    button("Dialog", this::showQuestion);
    menu = button("Menu", this::showMenu);
    button("Toast", () -> Toast.makeText(this, "Toasted \uD83C\uDF5E", Toast.LENGTH_SHORT).show());
    button("Hold", () -> say("tapped"))
        .setOnLongClickListener(
            view -> {
              say("held");
              return true;
            });
    EditText search = add(new EditText(this));
    search.setHint("Search");
    search.setSingleLine();
    search.setImeOptions(EditorInfo.IME_ACTION_SEARCH);
    search.setOnEditorActionListener(
        (view, action, key) -> {
          say("searched " + view.getText());
          return true;
        });
    addStrip();
    addList();
  }

  @Override
  public void onConfigurationChanged(Configuration configuration) {
    super.onConfigurationChanged(configuration);
    say(getResources().getConfiguration().orientation == Configuration.ORIENTATION_LANDSCAPE ? "landscape" : "portrait");
  }

  private void showQuestion() {
    new AlertDialog.Builder(this).setMessage("Sure?").setPositiveButton("Yes", (dialog, which) -> say("confirmed")).show();
  }

  private void showMenu() {
    PopupMenu popup = new PopupMenu(this, menu);
    popup.getMenu().add("First");
    popup.getMenu().add("Last");
    popup.setOnMenuItemClickListener(
        item -> {
          say("chose " + item.getTitle());
          return true;
        });
    popup.show();
  }

  private void addStrip() {
    LinearLayout columns = new LinearLayout(this);
    for (int i = 0; i < 12; i++) {
      TextView column = new TextView(this);
      column.setText("Column " + i);
      column.setWidth(200);
      columns.addView(column);
    }
    add(new HorizontalScrollView(this)).addView(columns);
  }

  private void addList() {
    ArrayAdapter<String> rows = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1);
    for (int i = 0; i < 100; i++) {
      rows.add("Row " + i);
    }
    add(new ListView(this)).setAdapter(rows);
  }
}
