package droidagent.faults;

import android.app.AlarmManager;
import android.app.PendingIntent;
import android.content.Intent;
import android.util.Log;

/** Ways to end the process with a status other than 0. All but the last are meant. */
public final class Exits extends Page {
  @Override
  void addButtons() {
    button("New task", () -> exitAfter(() -> startActivity(Intent.makeRestartActivityTask(getComponentName()))));
    button("Alarm", () -> exitAfter(this::setAlarm));
    button("Finish", () -> exitAfter(this::finishAffinity));
    button("Fail", () -> exitAfter(this::logAndFinish));
  }

  private static void exitAfter(Runnable preparation) {
    preparation.run();
    System.exit(2);
  }

  private void setAlarm() {
    PendingIntent again = PendingIntent.getActivity(this, 0, new Intent(this, Exits.class), PendingIntent.FLAG_IMMUTABLE);
    getSystemService(AlarmManager.class).set(AlarmManager.RTC, System.currentTimeMillis() + 100, again);
  }

  private void logAndFinish() {
    Log.e("Faults", "fatal", new IllegalStateException());
    finish();
  }
}
