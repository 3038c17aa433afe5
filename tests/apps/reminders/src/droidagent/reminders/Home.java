package droidagent.reminders;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.Intent;
import android.content.SharedPreferences;
import android.os.Bundle;
import android.view.View;
import android.view.ViewGroup;
import android.widget.ArrayAdapter;
import android.widget.CheckBox;
import android.widget.LinearLayout;
import android.widget.ListView;

/** A list whose rows all have the same checkbox and the same buttons. */
public class Home extends Activity {
  private ArrayAdapter<Store.Reminder> rows;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    LinearLayout page = Views.page(this);
    SharedPreferences settings = getSharedPreferences("settings", MODE_PRIVATE);
    Views.text(page, settings.getString("heading", "Reminders"));
    Views.button(page, "Add", () -> startActivity(new Intent(this, Editor.class)));
    Views.button(page, "Probe", () -> startActivity(new Intent(this, Probe.class).putExtras(getIntent())));
    rows =
        new ArrayAdapter<Store.Reminder>(this, 0) {
          @Override
          public View getView(int position, View recycled, ViewGroup list) {
            return rowOf(getItem(position));
          }
        };
    ListView list = new ListView(this);
    list.setAdapter(rows);
    page.addView(list);
    if (!settings.getBoolean("welcomed", false)) {
      settings.edit().putBoolean("welcomed", true).apply();
      new AlertDialog.Builder(this).setMessage("Welcome").setPositiveButton("Start", null).show();
    }
  }

  @Override
  protected void onResume() {
    super.onResume();
    load();
  }

  private void load() {
    rows.clear();
    rows.addAll(Store.all(this));
  }

  private View rowOf(Store.Reminder reminder) {
    LinearLayout row = new LinearLayout(this);
    CheckBox done = new CheckBox(this);
    done.setContentDescription("Done");
    done.setChecked(reminder.isDone);
    done.setOnCheckedChangeListener((box, isDone) -> change("UPDATE reminders SET done = NOT done WHERE rowid = ?", reminder));
    row.addView(done);
    Views.text(row, reminder.title).setLayoutParams(new LinearLayout.LayoutParams(0, ViewGroup.LayoutParams.WRAP_CONTENT, 1));
    Intent share = new Intent(Intent.ACTION_SEND).setType("text/plain").putExtra(Intent.EXTRA_TEXT, "Remember: " + reminder.title);
    Views.button(row, "Share", () -> startActivity(Intent.createChooser(share, null)));
    Views.button(row, "Delete", () -> change("DELETE FROM reminders WHERE rowid = ?", reminder));
    return row;
  }

  private void change(String sql, Store.Reminder reminder) {
    Store.change(this, sql, reminder.id);
    load();
  }
}
