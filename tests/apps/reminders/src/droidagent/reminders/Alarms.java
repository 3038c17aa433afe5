package droidagent.reminders;

import android.app.AlarmManager;
import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.PendingIntent;
import android.content.BroadcastReceiver;
import android.content.Context;
import android.content.Intent;

public class Alarms extends BroadcastReceiver {
  private static final String RING = "ring";
  private static final String DONE = "done";

  static void schedule(Context context) {
    for (Store.Reminder reminder : Store.all(context)) {
      if (reminder.due > System.currentTimeMillis()) {
        context.getSystemService(AlarmManager.class).setExact(AlarmManager.RTC_WAKEUP, reminder.due, intentFor(context, RING, reminder.id));
      }
    }
  }

  @Override
  public void onReceive(Context context, Intent intent) {
    long id = intent.getLongExtra("id", 0);
    NotificationManager notifications = context.getSystemService(NotificationManager.class);
    if (DONE.equals(intent.getAction())) {
      Store.change(context, "UPDATE reminders SET done = 1 WHERE rowid = ?", id);
      notifications.cancel((int) id);
    } else if (RING.equals(intent.getAction())) {
      Store.all(context).stream().filter(it -> it.id == id && !it.isDone).forEach(it -> ring(context, notifications, it));
    } else {
      schedule(context);
    }
  }

  private static void ring(Context context, NotificationManager notifications, Store.Reminder reminder) {
    notifications.createNotificationChannel(new NotificationChannel("due", "Due", NotificationManager.IMPORTANCE_DEFAULT));
    Notification.Builder notification = new Notification.Builder(context, "due").setSmallIcon(android.R.drawable.ic_popup_reminder);
    notification.setContentTitle("Reminder").setContentText(reminder.title + " is due");
    notification.addAction(new Notification.Action.Builder(null, "Done", intentFor(context, DONE, reminder.id)).build());
    notifications.notify((int) reminder.id, notification.build());
  }

  private static PendingIntent intentFor(Context context, String action, long id) {
    Intent intent = new Intent(context, Alarms.class).setAction(action).putExtra("id", id);
    return PendingIntent.getBroadcast(context, (int) id, intent, PendingIntent.FLAG_IMMUTABLE);
  }
}
