package droidagent.checks;

import android.app.AlarmManager;
import android.app.PendingIntent;
import android.app.job.JobInfo;
import android.app.job.JobParameters;
import android.app.job.JobScheduler;
import android.app.job.JobService;
import android.content.ComponentName;
import android.content.Intent;
import android.os.Bundle;
import android.view.Gravity;
import android.view.View;
import android.widget.PopupWindow;
import android.widget.Toast;

/** What happens with no touch: alarms, jobs, and a window that comes and goes. */
public final class Later extends Page {
  private static final long HOUR = 3_600_000;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    AlarmManager alarms = getSystemService(AlarmManager.class);
    PendingIntent ring = PendingIntent.getActivity(this, 0, new Intent(this, Ringing.class), PendingIntent.FLAG_IMMUTABLE);
    button("Set alarm", () -> alarms.set(AlarmManager.RTC_WAKEUP, System.currentTimeMillis() + 8 * HOUR, ring));
    button("Clear alarm", () -> alarms.cancel(ring));
    JobInfo job = new JobInfo.Builder(7, new ComponentName(this, Chore.class)).setMinimumLatency(HOUR).build();
    JobScheduler jobs = getSystemService(JobScheduler.class);
    button("Schedule", () -> jobs.schedule(job));
    button("Pending", () -> say(jobs.getAllPendingJobs().size() + " pending"));
    button("Flicker", this::flicker);
  }

  /** Opens and closes a window for ever. */
  private void flicker() {
    View page = getWindow().getDecorView();
    PopupWindow speck = new PopupWindow(new View(this), 1, 1);
    speck.showAtLocation(page, Gravity.BOTTOM, 0, 0);
    page.postDelayed(
        () -> {
          speck.dismiss();
          flicker();
        },
        300);
  }

  /** Only the alarm opens it. */
  public static final class Ringing extends Page {
    @Override
    protected void onCreate(Bundle state) {
      super.onCreate(state);
      say("ringing");
    }
  }

  /** Says that it ran. */
  public static final class Chore extends JobService {
    @Override
    public boolean onStartJob(JobParameters job) {
      Toast.makeText(this, "job " + job.getJobId() + " ran", Toast.LENGTH_SHORT).show();
      return false;
    }

    @Override
    public boolean onStopJob(JobParameters job) {
      return false;
    }
  }
}
