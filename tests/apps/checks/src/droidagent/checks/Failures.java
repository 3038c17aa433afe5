package droidagent.checks;

import android.database.sqlite.SQLiteDatabase;
import android.os.Bundle;
import java.util.concurrent.Semaphore;

/** The ways in which a process can end. */
public final class Failures extends Page {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    button("Crash in a thread", () -> new Thread(Failures::fail, "worker").start());
    button("Crash in a transaction", this::failInTransaction);
    button("Give up", () -> System.exit(5));
    button("Native call", Failures::inNativeCode);
    button("Hang", () -> new Semaphore(0).acquireUninterruptibly());
    button(
        "Break for good",
        () -> {
          getSharedPreferences("checks", MODE_PRIVATE).edit().putBoolean("broken", true).commit();
          System.exit(0);
        });
  }

  private static native void inNativeCode();

  private static void fail() {
    throw new UnsupportedOperationException("on purpose");
  }

  private void failInTransaction() {
    SQLiteDatabase database = openOrCreateDatabase("checks", MODE_PRIVATE, null);
    database.beginTransaction();
    database.execSQL("CREATE TABLE once (id INTEGER)");
    fail();
  }
}
