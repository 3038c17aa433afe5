package droidagent.notes;

import android.content.Context;
import android.content.SharedPreferences;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The notes and settings, kept in preferences. A note's title is its key. */
final class Notebook {
  private final SharedPreferences notes;
  private final SharedPreferences settings;

  Notebook(Context context) {
    notes = context.getSharedPreferences("notes", Context.MODE_PRIVATE);
    settings = context.getSharedPreferences("settings", Context.MODE_PRIVATE);
  }

  List<String> titles() {
    List<String> titles = new ArrayList<>(notes.getAll().keySet());
    Collections.sort(titles);
    if (isReversed()) {
      Collections.reverse(titles);
    }
    return titles;
  }

  String body(String title) {
    return notes.getString(title, "");
  }

  /** The old title is null for a new note. */
  void save(String oldTitle, String title, String body) {
    notes.edit().remove(oldTitle == null ? title : oldTitle).putString(title, body).apply();
  }

  void delete(String title) {
    notes.edit().remove(title).apply();
  }

  boolean isReversed() {
    return settings.getBoolean("reversed", false);
  }

  void setReversed(boolean reversed) {
    settings.edit().putBoolean("reversed", reversed).apply();
  }

  /** Null while signed out. */
  String account() {
    return settings.getString("account", null);
  }

  void setAccount(String email) {
    settings.edit().putString("account", email).apply();
  }
}
