package droidagent.recipes;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.SharedPreferences;
import android.os.Bundle;
import android.widget.ArrayAdapter;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.ListView;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A list of entries that can be added, edited, deleted and searched. The fixed build has none of the faults. */
abstract class Entries extends Activity {
  static final boolean IS_FIXED = false;

  enum Fault {
    DOES_NOT_STORE_ENTRY,
    DOES_NOT_STORE_NOTES,
    DOES_NOT_STORE_EDIT,
    DOES_NOT_STORE_DELETION,
    DOES_NOT_SHOW_NEW_ENTRY,
    EDIT_DROPS_NOTES,
    KEEPS_CANCELLED_EDIT,
    EDITS_LAST_ENTRY,
    DELETES_BY_TITLE,
    DOUBLES_QUOTES,
    SEARCHES_BY_CASE,
    LOSES_MOVED_ENTRY,
    /** So what the fixed build has stored is lost in an update. */
    READS_OTHER_FILE,
  }

  private static final class Entry {
    String title = "";
    String notes = "";

    @Override
    public String toString() {
      return title;
    }
  }

  private final Set<Fault> faults;
  private final List<Entry> entries = new ArrayList<>();
  private ArrayAdapter<Entry> shown;
  private EditText search;

  Entries(Set<Fault> faults) {
    this.faults = faults;
  }

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    load();
    LinearLayout page = column();
    Button add = new Button(this);
    add.setText("Add");
    add.setOnClickListener(view -> edit(new Entry()));
    page.addView(add);
    search = field(page, "Search", "");
    search.setOnEditorActionListener((view, action, event) -> {
      show();
      return true;
    });
    ListView list = new ListView(this);
    shown = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1);
    list.setAdapter(shown);
    list.setOnItemClickListener((parent, view, position, id) -> edit(shown.getItem(position)));
    list.setOnItemLongClickListener((parent, view, position, id) -> {
      moveToEnd(shown.getItem(position));
      return true;
    });
    page.addView(list);
    setContentView(page);
    show();
  }

  String saveLabel() {
    return "Save";
  }

  private void edit(Entry entry) {
    LinearLayout form = column();
    EditText title = field(form, "Title", entry.title);
    EditText notes = field(form, "Notes", entry.notes);
    AlertDialog.Builder dialog = new AlertDialog.Builder(this).setView(form);
    dialog.setPositiveButton(saveLabel(), (d, which) -> save(entry, title.getText().toString(), notes.getText().toString()));
    dialog.setNegativeButton("Cancel", (d, which) -> {
      if (has(Fault.KEEPS_CANCELLED_EDIT)) {
        entry.title = title.getText().toString();
      }
      show();
    });
    if (entries.contains(entry)) {
      dialog.setNeutralButton("Delete", (d, which) -> delete(entry));
    }
    dialog.show();
  }

  private void save(Entry entry, String title, String notes) {
    boolean isNew = !entries.contains(entry);
    if (isNew) {
      entries.add(entry);
    }
    Entry changed = has(Fault.EDITS_LAST_ENTRY) ? entries.get(entries.size() - 1) : entry;
    changed.title = title;
    changed.notes = !isNew && has(Fault.EDIT_DROPS_NOTES) ? "" : notes;
    if (!has(isNew ? Fault.DOES_NOT_STORE_ENTRY : Fault.DOES_NOT_STORE_EDIT)) {
      store();
    }
    if (!isNew || !has(Fault.DOES_NOT_SHOW_NEW_ENTRY)) {
      show();
    }
  }

  private void delete(Entry entry) {
    entries.removeIf(other -> has(Fault.DELETES_BY_TITLE) ? other.title.equals(entry.title) : other == entry);
    if (!has(Fault.DOES_NOT_STORE_DELETION)) {
      store();
    }
    show();
  }

  private void moveToEnd(Entry entry) {
    entries.remove(entry);
    if (!has(Fault.LOSES_MOVED_ENTRY)) {
      entries.add(entry);
    }
    store();
    show();
  }

  private void show() {
    shown.clear();
    for (Entry entry : entries) {
      if (forSearch(entry.title).contains(forSearch(search.getText().toString()))) {
        shown.add(entry);
      }
    }
  }

  private String forSearch(String text) {
    return has(Fault.SEARCHES_BY_CASE) ? text : text.toLowerCase(Locale.ROOT);
  }

  private void load() {
    SharedPreferences file = file();
    for (int index = 0; file.contains("title" + index); index++) {
      Entry entry = new Entry();
      entry.title = file.getString("title" + index, "");
      entry.notes = file.getString("notes" + index, "");
      entries.add(entry);
    }
  }

  private void store() {
    SharedPreferences.Editor file = file().edit().clear();
    for (int index = 0; index < entries.size(); index++) {
      Entry entry = entries.get(index);
      file.putString("title" + index, has(Fault.DOUBLES_QUOTES) ? entry.title.replace("'", "''") : entry.title);
      file.putString("notes" + index, has(Fault.DOES_NOT_STORE_NOTES) ? "" : entry.notes);
    }
    file.commit();
  }

  private SharedPreferences file() {
    return getSharedPreferences(getLocalClassName() + (has(Fault.READS_OTHER_FILE) ? "2" : ""), MODE_PRIVATE);
  }

  private boolean has(Fault fault) {
    return !IS_FIXED && faults.contains(fault);
  }

  private LinearLayout column() {
    LinearLayout column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    return column;
  }

  private EditText field(LinearLayout parent, String hint, String text) {
    EditText field = new EditText(this);
    field.setHint(hint);
    field.setSingleLine();
    field.setText(text);
    parent.addView(field);
    return field;
  }
}
