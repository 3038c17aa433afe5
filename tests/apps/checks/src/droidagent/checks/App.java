package droidagent.checks;

import android.app.Application;

/** Crashes on every start, once a test has asked for that. */
public final class App extends Application {
  @Override
  public void onCreate() {
    super.onCreate();
    if (getSharedPreferences("checks", MODE_PRIVATE).getBoolean("broken", false)) {
      throw new IllegalStateException("broken for good");
    }
  }
}
