package droidagent.threads;

import android.app.Activity;
import android.os.Bundle;
import android.provider.UserDictionary;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.io.File;
import java.util.concurrent.Callable;

/** Each button does its work on a new thread, and shows the result in the first line. */
public final class Home extends Activity {
  private LinearLayout column;
  private TextView status;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    status = new TextView(this);
    column.addView(status);
    setContentView(column);

    File listens = new File(getFilesDir(), "listens");
    Callable<String> listen = () -> IdleThreads.countAlive() + " left over, " + Servers.start(getFilesDir()) + ", " + IdleThreads.start();
    button("Listen at each launch", () -> listens.createNewFile() ? listen.call() : "it does");
    button("Talk", Servers::talk);
    button("Time out", Servers::timeOut);
    button("Clocks", () -> Clocks.compare(getFilesDir()));
    button("Delay", Clocks::delay);
    button("Random", Chance::numbers);
    button("Race", Chance::race);
    button("Spin", Chance::spin);
    button("Query", () -> Queries.insert(getContentResolver(), UserDictionary.Words.CONTENT_URI));
    button("Query with no address", () -> Queries.insert(getContentResolver(), null));
    if (listens.exists()) {
      show(listen);
    }
  }

  private void button(String label, Callable<String> work) {
    Button button = new Button(this);
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> show(work));
    column.addView(button);
  }

  private void show(Callable<String> work) {
    status.setText("working");
    new Thread(() -> {
      String result = resultOf(work);
      runOnUiThread(() -> status.setText(result));
    }).start();
  }

  private static String resultOf(Callable<String> work) {
    try {
      return work.call();
    } catch (Exception failure) {
      return failure.toString();
    }
  }
}
