package droidagent.device;

import android.app.PendingIntent;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ActivityInfo;
import android.net.Uri;
import droidagent.device.core.Events;
import droidagent.device.core.Gaps;
import droidagent.device.core.Storage;
import droidagent.device.core.Timeline;
import droidagent.device.net.Fault;
import droidagent.device.net.Traffic;
import droidagent.device.process.AppProcess;
import droidagent.device.process.OlderAndroid;
import droidagent.device.system.Display;
import droidagent.device.system.Permissions;
import droidagent.device.system.Samples;
import droidagent.device.system.Sensors;
import droidagent.device.system.SharedIntents;
import droidagent.device.system.SystemServer;
import droidagent.device.system.TimeSettings;
import droidagent.helper.Refusal;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** The protocol's operations that only the JVM device has. */
final class Commands {
  private static final String SHARED_PREFIX = "sdcard/";

  private final AppProcess process;
  private final SystemServer system;
  private Locale locale = Locale.US;

  /** A use of a notification, a widget or a shortcut, which returns whether that was there. */
  private interface EntryUse {
    boolean run() throws PendingIntent.CanceledException;
  }

  Commands(AppProcess process, SystemServer system) {
    this.process = process;
    this.system = system;
  }

  /** False if there is no such operation. */
  boolean run(String op, JSONObject request) throws Exception {
    switch (op) {
      case "launch" -> process.launch(intentOf(request));
      case "stop" -> process.forceStop();
      case "set_start" -> Timeline.setStart(request.getLong("now"), request.getLong("seed"));
      case "configure" -> configure(request);
      case "kill" -> kill();
      case "destroy_activities" -> system.activities().destroyStopped();
      case "cancel_pickers" -> system.activities().setCancelsPickers(request.getBoolean("cancel"));
      case "save_checkpoint" -> saveCheckpoint(request.getInt("number"));
      case "restore_checkpoint" -> restoreCheckpoint(request.getInt("number"));
      case "clear_data" -> {
        process.forceStop();
        Storage.wipe();
        runOnMainThread(system::reset);
      }
      case "add_file" -> addFile(request);
      case "reboot" -> {
        process.stop();
        runOnMainThread(system::shutDown);
        process.post(system.events()::booted);
      }
      case "broadcast" -> {
        String action = request.getString("action");
        process.post(() -> system.events().broadcast(action));
      }
      case "use_entry" -> use(entryUseOf(request));
      case "list_unguarded_calls" -> {
        int minSdk = system.app().applicationInfo().minSdkVersion;
        process.code().unguardedCalls(minSdk).forEach(call -> Events.unguardedCall(call.method(), call.api(), call.level()));
      }
      case "updated" -> {
        Timeline.load();
        runOnMainThread(system::reset);
        process.post(system.events()::updated);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void kill() {
    if (process.isRunning()) {
      system.activities().keepTaskOnce();
      process.stop();
    }
  }

  private void configure(JSONObject request) throws IOException, JSONException {
    Locale earlier = locale;
    locale = Locale.forLanguageTag(request.getString("locale"));
    float fontScale = (float) request.getDouble("font_scale");
    Display.Settings settings = new Display.Settings(locale, request.getBoolean("dark"), fontScale, request.getInt("width"), request.getInt("height"));
    Long now = request.has("now") ? request.getLong("now") : null;
    TimeSettings.Choice time = new TimeSettings.Choice(request.optString("time_zone", "UTC"), request.optString("time_format", null), now);
    Permissions.Mode permissions = modeNamed(request.getString("permissions"));
    JSONObject byPermission = Objects.requireNonNullElseGet(request.optJSONObject("permission"), JSONObject::new);
    Map<String, Permissions.Mode> exceptions = byPermission.keySet().stream().collect(Collectors.toMap(name -> name, name -> modeNamed(byPermission.optString(name))));
    JSONArray degrees = request.optJSONArray("location");
    double[] location = degrees == null ? null : new double[] {degrees.getDouble(0), degrees.getDouble(1)};
    Fault fault = Fault.named(request.optString("network"));
    Gaps.change(request.optString("changed_gap"));
    OlderAndroid.setLevel(request.optInt("api_level"));
    system.windows().keyboard().setEnabled(request.optBoolean("keyboard"));
    process.loaders().setKeepsClasses(!request.optBoolean("fresh_classes"));
    Traffic.startProxyIfNeeded();
    process.post(
        () -> {
          system.app().permissions().setModes(permissions, exceptions);
          Sensors.moveTo(location);
          Traffic.setFault(fault);
          system.connectivity().setOnline(fault != Fault.OFFLINE);
          system.display().apply(settings);
          system.timeSettings().set(time);
          if (process.isRunning()) {
            system.activities().configurationChanged();
          }
          if (!settings.locale().equals(earlier)) {
            system.events().localeChanged();
          }
        });
    process.pacer().advance(0);
  }

  private static Permissions.Mode modeNamed(String name) {
    return Permissions.Mode.valueOf(name.toUpperCase(Locale.ROOT));
  }

  /** The path is within the app's data, unless it starts with the shared storage's folder. */
  private void addFile(JSONObject request) throws Exception {
    String path = request.getString("path");
    boolean isShared = path.startsWith(SHARED_PREFIX);
    String inner = isShared ? path.substring(SHARED_PREFIX.length()) : path;
    File file = new File(isShared ? Storage.shared() : Storage.appData(), inner);
    boolean appends = request.getBoolean("append");
    file.getParentFile().mkdirs();
    try (OutputStream out = new FileOutputStream(file, appends)) {
      out.write(Base64.getDecoder().decode(request.getString("bytes")));
    } catch (IOException failure) {
      throw Refusal.declined(path + " could not be written: " + failure);
    }
    if (isShared && !appends) {
      runOnMainThread(() -> Samples.add(inner));
    }
  }

  /** The copy can fail with nothing wrong in the device, as when a thread of the app deletes a file meanwhile. */
  private static void saveCheckpoint(int number) throws Refusal {
    try {
      Storage.saveCheckpoint(number);
    } catch (IOException | UncheckedIOException failure) {
      throw Refusal.declined("the app's data could not be copied: " + failure);
    }
  }

  private void restoreCheckpoint(int number) throws Exception {
    process.forceStop();
    if (!Storage.restoreCheckpoint(number)) {
      throw Refusal.declined("there is no such checkpoint");
    }
    runOnMainThread(system::loadFromDisk);
  }

  private Intent intentOf(JSONObject request) throws JSONException, Refusal {
    String app = system.app().packageName();
    ComponentName activity = request.has("activity") ? new ComponentName(app, request.getString("activity")) : null;
    if (!request.has("action") && !request.has("uri")) {
      return withExtras(Intent.makeMainActivity(activity), request);
    }
    Uri data = request.has("uri") ? Uri.parse(request.getString("uri")) : null;
    Intent intent = new Intent(request.optString("action", null)).setDataAndType(data, request.optString("type", null));
    withExtras(intent, request);
    if (request.optBoolean("with_file") && !SharedIntents.addSample(intent)) {
      throw Refusal.declined("the device has no sample file of the type " + intent.getType());
    }
    if (activity != null) {
      return intent.setComponent(activity);
    }
    ActivityInfo taker = system.app().resolveActivity(intent, intent.getType());
    if (taker == null || !taker.exported) {
      throw Refusal.declined("no activity of the app takes this intent");
    }
    return intent.setComponent(taker.getComponentName());
  }

  private static Intent withExtras(Intent intent, JSONObject request) throws JSONException {
    JSONObject extras = Objects.requireNonNullElseGet(request.optJSONObject("extras"), JSONObject::new);
    for (String name : extras.keySet()) {
      Object value = extras.get(name);
      if (value instanceof JSONObject typed && typed.has("long")) {
        intent.putExtra(name, typed.getLong("long"));
      } else if (value instanceof JSONObject typed) {
        intent.putExtra(name, (float) typed.getDouble("float"));
      } else {
        // A parcel writes a string, a boolean or a number as such.
        intent.putExtra(name, (Serializable) value);
      }
    }
    return intent;
  }

  private EntryUse entryUseOf(JSONObject request) throws JSONException {
    String name = request.getString("name");
    String control = request.optString("control", null);
    return switch (request.getString("do")) {
      case "touch_notification" -> () -> system.notifications().touch(name, control, request.optString("reply"));
      case "dismiss_notification" -> () -> system.notifications().dismiss(name);
      case "add_widget" -> () -> system.widgets().add(name);
      case "update_widget" -> () -> system.widgets().update(name);
      case "touch_widget" -> () -> system.widgets().touch(name, control);
      case "remove_widget" -> () -> system.widgets().remove(name);
      case "shortcut" -> () -> system.shortcuts().start(name);
      default -> throw new JSONException("unknown use " + request.getString("do"));
    };
  }

  private void use(EntryUse use) throws Refusal {
    AtomicBoolean isGone = new AtomicBoolean();
    process.post(
        () -> {
          try {
            isGone.set(!use.run());
          } catch (PendingIntent.CanceledException cancelled) {
            // Nothing happens on a phone either.
            isGone.set(false);
          }
        });
    process.pacer().advance(0);
    if (isGone.get()) {
      throw Refusal.declined("it is no longer there");
    }
  }

  private void runOnMainThread(Runnable work) throws Exception {
    process.callOnMainThread(Executors.callable(work), () -> new IllegalStateException("the system's work was cut short"));
  }
}
