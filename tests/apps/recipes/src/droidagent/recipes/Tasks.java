package droidagent.recipes;

import android.content.Context;
import android.content.SharedPreferences;
import java.util.ArrayList;
import java.util.List;

/** The entries of {@link TaskList}, in memory and on disk. */
final class Tasks {
  static final class Task {
    String title = "";
    boolean isDone;
  }

  private static List<Task> all;

  private Tasks() {}

  static List<Task> all(Context context) {
    if (all == null) {
      all = new ArrayList<>();
      SharedPreferences file = file(context);
      for (int index = 0; file.contains("title" + index); index++) {
        Task task = new Task();
        task.title = file.getString("title" + index, "");
        task.isDone = file.getBoolean("done" + index, false);
        all.add(task);
      }
    }
    return all;
  }

  static void store(Context context) {
    SharedPreferences.Editor file = file(context).edit().clear();
    for (int index = 0; index < all.size(); index++) {
      file.putString("title" + index, all.get(index).title).putBoolean("done" + index, all.get(index).isDone);
    }
    file.commit();
  }

  private static SharedPreferences file(Context context) {
    return context.getSharedPreferences("tasks", Context.MODE_PRIVATE);
  }
}
