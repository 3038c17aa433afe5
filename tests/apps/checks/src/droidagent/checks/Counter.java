package droidagent.checks;

import android.app.Service;
import android.content.Intent;
import android.os.Binder;
import android.os.IBinder;

/** Counts its starts, and announces each in a broadcast. */
public final class Counter extends Service {
  static final String STARTED = "droidagent.checks.STARTED";

  final class Access extends Binder {
    int starts;
  }

  private final Access access = new Access();

  @Override
  public int onStartCommand(Intent intent, int flags, int id) {
    access.starts++;
    sendOrderedBroadcast(new Intent(STARTED).setPackage(getPackageName()), null);
    return START_NOT_STICKY;
  }

  @Override
  public IBinder onBind(Intent intent) {
    return access;
  }
}
