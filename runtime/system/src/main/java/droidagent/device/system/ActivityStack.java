package droidagent.device.system;

import android.app.Activity;
import android.app.ActivityManager;
import android.app.TaskInfo;
import android.bluetooth.BluetoothAdapter;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.content.pm.PackageManager;
import android.os.IBinder;
import com.android.internal.content.ReferrerIntent;
import droidagent.device.core.Gaps;
import droidagent.device.system.ActivityRecord.Caller;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.robolectric.RuntimeEnvironment;

/** The app's one task: what starting and finishing do to its back stack. {@link Lifecycles} follows it. */
public final class ActivityStack {
  private final InstalledApp app;
  private final OtherApps otherApps;
  private final Lifecycles lifecycles;
  private final SentIntents sentIntents = new SentIntents();

  /** Bottom first. Finishing activities stay until they have been destroyed. */
  private final List<ActivityRecord> records = new ArrayList<>();

  private boolean keepsTask;
  private boolean cancelsPickers;
  private boolean hasOpenedPicker;

  ActivityStack(Client client, InstalledApp app, OtherApps otherApps, Display display, Windows windows) {
    this.otherApps = otherApps;
    this.app = app;
    this.lifecycles = new Lifecycles(this, records, client, display, windows);
  }

  /** As the home screen does, an existing task comes back as it was. An intent that is not the icon's is delivered to it. */
  public synchronized void launch(Intent intent) {
    lifecycles.setInBackground(false);
    if (top() == null || !intent.hasCategory(Intent.CATEGORY_LAUNCHER)) {
      if (start(intent.addFlags(Intent.FLAG_ACTIVITY_NEW_TASK), null, null, -1) != ActivityManager.START_SUCCESS) {
        Gaps.note(Gaps.Kind.OTHER, "the activity " + intent.getComponent().getClassName() + " is not enabled");
      } else if (top() != null) {
        top().isFromHomeScreen |= intent.hasCategory(Intent.CATEGORY_LAUNCHER);
      }
    }
  }

  public synchronized void goHome() {
    lifecycles.setInBackground(true);
  }

  public synchronized ComponentName foreground() {
    ActivityRecord top = lifecycles.front();
    return top == null ? null : top.component();
  }

  /** Whether the app has just finished its last activity, or asked for a task that starts afresh. */
  public synchronized boolean isClosingOrRestarting() {
    ActivityRecord top = top();
    if (top == null) {
      return !records.isEmpty();
    }
    boolean startsTask = top.has(Intent.FLAG_ACTIVITY_NEW_TASK) || top.has(Intent.FLAG_ACTIVITY_CLEAR_TOP) || alive().size() == 1;
    return top.state == ActivityRecord.State.UNLAUNCHED && startsTask && records.size() > 1;
  }

  public synchronized List<String> drainOpened() {
    List<String> opened = new ArrayList<>(lifecycles.drainOpened());
    if (hasOpenedPicker) {
      opened.add(Pickers.ACTIVITY);
      hasOpenedPicker = false;
    }
    return opened;
  }

  public SentIntents sentIntents() {
    return sentIntents;
  }

  public synchronized void rotate() {
    lifecycles.turnDevice();
  }

  public synchronized void configurationChanged() {
    lifecycles.update();
  }

  /** Whether the process that ends next is one that Android reclaims. */
  synchronized boolean keepsTask() {
    return keepsTask;
  }

  /** The task outlasts the process that ends next, as it does when Android reclaims memory. */
  public synchronized void keepTaskOnce() {
    keepsTask = true;
  }

  /** As the developer option "Don't keep activities" does. */
  public synchronized void destroyStopped() {
    lifecycles.destroyStopped();
  }

  public synchronized void setCancelsPickers(boolean cancels) {
    cancelsPickers = cancels;
  }

  synchronized void onProcessStart() {
    lifecycles.onProcessStart();
  }

  /** Returns whether the task has gone with the process. */
  synchronized boolean clear() {
    records.removeIf(record -> !keepsTask || record.finishing);
    records.forEach(record -> record.state = ActivityRecord.State.UNLAUNCHED);
    if (!keepsTask) {
      lifecycles.reset();
    }
    keepsTask = false;
    return records.isEmpty();
  }

  /** Returns one of {@link ActivityManager}'s {@code START_} results. */
  synchronized int start(Intent sent, IBinder from, String who, int requestCode) {
    Intent intent = Client.parcelled(sent);
    ActivityRecord source = find(from);
    Caller caller = source != null && requestCode >= 0 && !source.finishing ? new Caller(source, who, requestCode) : null;
    lifecycles.update();
    String type = intent.resolveTypeIfNeeded(RuntimeEnvironment.getApplication().getContentResolver());
    ActivityInfo info = app.resolveActivity(intent, type);
    if (info == null) {
      return otherApps.takes(intent, type) ? startOutside(intent, caller) : ActivityManager.START_INTENT_NOT_RESOLVED;
    }
    intent.setComponent(new ComponentName(info.packageName, info.name));
    ActivityRecord record = new ActivityRecord(intent, info);
    if (record.has(Intent.FLAG_ACTIVITY_FORWARD_RESULT) && source != null) {
      caller = source.caller;
      source.caller = null;
    }
    ActivityRecord reused = reuse(record);
    if (caller != null && (reused != null || record.has(Intent.FLAG_ACTIVITY_NEW_TASK))) {
      caller.answer(Activity.RESULT_CANCELED, null);
      caller = null;
    }
    if (reused != null) {
      reused.newIntents.add(new ReferrerIntent(intent, app.packageName()));
    } else {
      record.caller = caller;
      records.add(record);
    }
    lifecycles.setInBackground(false);
    return ActivityManager.START_SUCCESS;
  }

  /** As the home screen does. */
  synchronized void startForResult(Intent intent, IntConsumer onResult) {
    if (app.resolveActivity(intent, null) == null) {
      onResult.accept(Activity.RESULT_CANCELED);
    } else {
      start(intent, null, null, -1);
      top().onResult = onResult;
    }
  }

  synchronized void finish(ActivityRecord record, int resultCode, Intent data) {
    if (!record.finishing && record.caller != null) {
      record.caller.answer(resultCode, data);
    }
    if (!record.finishing && record.onResult != null) {
      record.onResult.accept(resultCode);
    }
    record.finishing = true;
    lifecycles.update();
  }

  synchronized void finishAll() {
    alive().forEach(this::cancel);
  }

  /** Finishes the activity and all that are under it. */
  synchronized void finishWithThoseBelow(ActivityRecord record) {
    List.copyOf(records.subList(0, records.indexOf(record) + 1)).forEach(this::cancel);
  }

  synchronized void finishStartedBy(ActivityRecord starter, int requestCode) {
    for (ActivityRecord record : alive()) {
      if (record.caller != null && record.caller.activity() == starter && record.caller.requestCode() == requestCode) {
        cancel(record);
      }
    }
  }

  /** Goes back to the parent, or as Android does, only finishes if the parent is not in the stack. */
  synchronized boolean navigateUp(ActivityRecord from, Intent parent) {
    boolean inStack = alive().stream().anyMatch(record -> record != from && record.component().equals(parent.getComponent()));
    cancel(from);
    if (inStack) {
      start(new Intent(parent).addFlags(Intent.FLAG_ACTIVITY_CLEAR_TOP), null, null, -1);
    }
    return inStack;
  }

  synchronized boolean isInBackground() {
    return lifecycles.isInBackground();
  }

  synchronized void moveToForeground() {
    lifecycles.setInBackground(false);
  }

  synchronized void moveToBackground() {
    lifecycles.setInBackground(true);
  }

  /** Since Android 12, Back does not finish the activity that the home screen has opened. */
  synchronized boolean staysOnBack(ActivityRecord record) {
    return record.isFromHomeScreen && alive().equals(List.of(record));
  }

  /** Returns whether there is a task to describe. */
  synchronized boolean describe(TaskInfo task) {
    List<ActivityRecord> alive = alive();
    if (alive.isEmpty()) {
      return false;
    }
    task.taskId = ActivityTaskBinder.TASK_ID;
    task.baseIntent = alive.get(0).intent.cloneFilter();
    task.baseActivity = alive.get(0).component();
    task.realActivity = task.baseActivity;
    task.topActivity = top().component();
    task.numActivities = alive.size();
    task.isRunning = true;
    task.isVisible = foreground() != null;
    task.taskDescription = new ActivityManager.TaskDescription.Builder().build();
    return true;
  }

  synchronized void removeIfFinished(ActivityRecord record) {
    if (record.finishing) {
      records.remove(record);
    }
  }

  /** Changes the activity that has this token, if it is still there. */
  synchronized boolean change(IBinder token, Consumer<ActivityRecord> change) {
    ActivityRecord record = find(token);
    if (record != null) {
      change.accept(record);
      lifecycles.update();
    }
    return record != null;
  }

  synchronized <T> T read(IBinder token, T ifGone, Function<ActivityRecord, T> reader) {
    ActivityRecord record = find(token);
    return record == null ? ifGone : reader.apply(record);
  }

  synchronized List<ActivityRecord> alive() {
    return records.stream().filter(record -> !record.finishing).toList();
  }

  synchronized ActivityRecord top() {
    List<ActivityRecord> alive = alive();
    return alive.isEmpty() ? null : alive.get(alive.size() - 1);
  }

  /** Applies the launch mode and flags, and returns the instance that takes the intent, if any. */
  private ActivityRecord reuse(ActivityRecord wanted) {
    if (wanted.has(Intent.FLAG_ACTIVITY_CLEAR_TASK) && wanted.has(Intent.FLAG_ACTIVITY_NEW_TASK)) {
      finishAll();
    }
    List<ActivityRecord> alive = alive();
    int index = alive.stream().map(ActivityRecord::component).toList().lastIndexOf(wanted.component());
    if (index < 0) {
      return null;
    }
    ActivityRecord existing = alive.get(index);
    int mode = wanted.info.launchMode;
    boolean singleTop = mode == ActivityInfo.LAUNCH_SINGLE_TOP || wanted.has(Intent.FLAG_ACTIVITY_SINGLE_TOP);
    if (mode >= ActivityInfo.LAUNCH_SINGLE_TASK || wanted.has(Intent.FLAG_ACTIVITY_CLEAR_TOP)) {
      boolean kept = singleTop || mode >= ActivityInfo.LAUNCH_SINGLE_TASK;
      alive.subList(kept ? index + 1 : index, alive.size()).forEach(this::cancel);
      return kept ? existing : null;
    }
    if (wanted.has(Intent.FLAG_ACTIVITY_REORDER_TO_FRONT)) {
      records.remove(existing);
      records.add(existing);
      return existing;
    }
    return singleTop && existing == top() ? existing : null;
  }

  /** Other apps have no screens here, so each acts as if it had been opened and left at once. */
  private int startOutside(Intent intent, Caller caller) {
    ComponentName named = intent.getComponent();
    sentIntents.add(intent);
    app.permissions().onPageOpened(intent.getAction());
    if (top() != null) {
      top().interrupted = true;
    }
    Intent sample = caller == null || cancelsPickers ? null : Pickers.resultOf(intent);
    if (sample != null) {
      Gaps.note(Gaps.Kind.SAMPLE, "pickers and the camera answer with a sample");
      hasOpenedPicker = true;
      caller.answer(Activity.RESULT_OK, sample);
    } else if (PackageManager.ACTION_REQUEST_PERMISSIONS.equals(intent.getAction())) {
      if (caller != null) {
        caller.answer(Activity.RESULT_OK, permissionResults(intent));
      }
    } else {
      if (BluetoothAdapter.ACTION_REQUEST_ENABLE.equals(intent.getAction())) {
        Bluetooth.noteGap();
      } else if (!cancelsPickers) {
        Gaps.note(Gaps.Kind.OTHER_APP, "there is no other app to open for " + (named != null ? named.getPackageName() : intent.getAction()));
      }
      if (caller != null) {
        caller.answer(Activity.RESULT_CANCELED, null);
      }
    }
    return ActivityManager.START_SUCCESS;
  }

  private Intent permissionResults(Intent request) {
    String[] names = request.getStringArrayExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_NAMES);
    int[] results =
        Arrays.stream(names)
            .mapToInt(name -> app.permissions().request(name) ? PackageManager.PERMISSION_GRANTED : PackageManager.PERMISSION_DENIED)
            .toArray();
    return new Intent(request).putExtra(PackageManager.EXTRA_REQUEST_PERMISSIONS_RESULTS, results);
  }

  private void cancel(ActivityRecord record) {
    finish(record, Activity.RESULT_CANCELED, null);
  }

  private ActivityRecord find(IBinder token) {
    return records.stream().filter(record -> record.token == token).findFirst().orElse(null);
  }
}
