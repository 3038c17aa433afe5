package droidagent.reminders;

import android.content.Context;
import android.database.Cursor;
import android.database.sqlite.SQLiteDatabase;
import java.util.ArrayList;
import java.util.List;

final class Store {
  private Store() {}

  static final class Reminder {
    long id;
    String title;
    long due;
    boolean isDone;
  }

  static void change(Context context, String sql, Object... arguments) {
    try (SQLiteDatabase database = open(context)) {
      database.execSQL(sql, arguments);
    }
    Alarms.schedule(context);
  }

  static List<Reminder> all(Context context) {
    List<Reminder> all = new ArrayList<>();
    try (SQLiteDatabase database = open(context);
        Cursor rows = database.rawQuery("SELECT rowid, title, due, done FROM reminders ORDER BY rowid", null)) {
      while (rows.moveToNext()) {
        Reminder reminder = new Reminder();
        reminder.id = rows.getLong(0);
        reminder.title = rows.getString(1);
        reminder.due = rows.getLong(2);
        reminder.isDone = rows.getInt(3) != 0;
        all.add(reminder);
      }
    }
    return all;
  }

  private static SQLiteDatabase open(Context context) {
    SQLiteDatabase database = context.openOrCreateDatabase("reminders.db", Context.MODE_PRIVATE, null);
    database.execSQL("CREATE TABLE IF NOT EXISTS reminders (title TEXT, due INTEGER, done INTEGER)");
    return database;
  }
}
