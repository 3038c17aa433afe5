package droidagent.device.system;

import android.app.Activity;
import android.app.PendingIntent;
import android.appwidget.AppWidgetManager;
import android.appwidget.AppWidgetProviderInfo;
import android.content.ComponentName;
import android.content.Intent;
import android.content.pm.ParceledListSlice;
import android.os.Bundle;
import android.util.SizeF;
import android.widget.RemoteViews;
import com.android.internal.appwidget.IAppWidgetHost;
import com.android.internal.appwidget.IAppWidgetService;
import droidagent.device.jvm.Traces;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The app's widgets on the home screen. They are never drawn. A widget is named by its provider's class. */
public final class Widgets extends IAppWidgetService.Default {
  private static final String PLACED = "widgets";
  private static final String LAST_ID = "last_widget_id";

  /** Android allows one and a half screens of pixels. This is for a screen of 1080 by 2400. */
  private static final int MAX_BITMAP_BYTES = 6 * 1080 * 2400;

  /** Four cells by two. */
  private static final int WIDTH_DP = 340;

  private static final int HEIGHT_DP = 200;

  private final Client client;
  private final InstalledApp app;
  private final Broadcasts broadcasts;
  private final ActivityStack activities;
  private final WidgetProviders providers;
  private final Map<Integer, Widget> placed = new TreeMap<>();

  private static final class Widget {
    final int id;
    final ComponentName provider;
    final Bundle options = defaultOptions();
    RemoteViews views;
    List<RemoteControl> controls = List.of();

    /** Its configuration activity has not answered yet. */
    boolean isPending;

    Widget(int id, ComponentName provider) {
      this.id = id;
      this.provider = provider;
    }
  }

  Widgets(Client client, InstalledApp app, Broadcasts broadcasts, ActivityStack activities) {
    this.client = client;
    this.app = app;
    this.broadcasts = broadcasts;
    this.activities = activities;
    providers = new WidgetProviders(app);
  }

  /** Takes the widgets that the device's disk has. They are empty until the app next updates them. */
  synchronized void load() {
    placed.clear();
    for (String saved : SavedState.get(PLACED, "").split(",")) {
      String[] idAndClass = saved.split("=");
      if (idAndClass.length == 2) {
        int id = Integer.parseInt(idAndClass[0]);
        placed.put(id, new Widget(id, new ComponentName(app.packageName(), idAndClass[1])));
      }
    }
  }

  /** The home screen gives up a widget whose configuration activity never answers. */
  synchronized void taskRemoved() {
    placed.values().removeIf(widget -> widget.isPending);
  }

  List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (AppWidgetProviderInfo info : providers.all()) {
      Widget widget = find(info.provider.getClassName());
      List<RemoteControl> controls = widget == null ? List.of() : widget.controls;
      List<Entry.Control> names = controls.stream().map(control -> new Entry.Control(control.name(), false)).toList();
      entries.add(new Entry(Entry.Kind.WIDGET, info.provider.getClassName(), List.of(), names, widget != null));
    }
    return entries;
  }

  /** False if the app has no such provider. */
  public boolean add(String name) {
    AppWidgetProviderInfo info = providers.find(name);
    if (info == null) {
      return false;
    }
    client.startProcess(Client.Cause.BACKGROUND);
    Widget widget = place(info);
    if (getAppWidgetIds(info.provider).length == 1) {
      broadcasts.fromSystem(intentFor(widget, AppWidgetManager.ACTION_APPWIDGET_ENABLED));
    }
    sendUpdate(widget);
    Intent resized = intentFor(widget, AppWidgetManager.ACTION_APPWIDGET_OPTIONS_CHANGED);
    broadcasts.fromSystem(resized.putExtra(AppWidgetManager.EXTRA_APPWIDGET_OPTIONS, new Bundle(widget.options)));
    if (widget.isPending) {
      Intent configure = intentFor(widget, AppWidgetManager.ACTION_APPWIDGET_CONFIGURE).setComponent(info.configure);
      activities.startForResult(configure, result -> onConfigured(widget, result));
    }
    return true;
  }

  /** As Android does when a widget's period has passed. False if none of this name is placed. */
  public boolean update(String name) {
    Widget widget = find(name);
    if (widget != null) {
      client.startProcess(Client.Cause.BACKGROUND);
      sendUpdate(widget);
    }
    return widget != null;
  }

  /** After a boot and after an update of the app. */
  void updateAll(Client.Cause cause) {
    for (AppWidgetProviderInfo info : providers.all()) {
      Widget widget = find(info.provider.getClassName());
      if (widget != null) {
        client.startProcess(cause);
        sendUpdate(widget);
      }
    }
  }

  /** Touches the view of this name, or with null the first that takes touches. False if there is none. */
  public boolean touch(String name, String viewName) throws PendingIntent.CanceledException {
    Widget widget = find(name);
    for (RemoteControl control : widget == null ? List.<RemoteControl>of() : widget.controls) {
      if (viewName == null || control.name().equals(viewName)) {
        client.sendForUser(control.intent(), control.fillIn());
        return true;
      }
    }
    return false;
  }

  /** False if none of this name is placed. */
  public boolean remove(String name) {
    Widget widget = find(name);
    if (widget != null) {
      client.startProcess(Client.Cause.BACKGROUND);
      remove(widget);
    }
    return widget != null;
  }

  private synchronized Widget place(AppWidgetProviderInfo info) {
    Widget widget = new Widget(Integer.parseInt(SavedState.get(LAST_ID, "0")) + 1, info.provider);
    boolean isOptional = (info.widgetFeatures & AppWidgetProviderInfo.WIDGET_FEATURE_CONFIGURATION_OPTIONAL) != 0;
    widget.isPending = info.configure != null && !isOptional;
    SavedState.put(LAST_ID, String.valueOf(widget.id));
    placed.put(widget.id, widget);
    save();
    return widget;
  }

  private synchronized void onConfigured(Widget widget, int result) {
    widget.isPending = false;
    save();
    if (result != Activity.RESULT_OK) {
      remove(widget);
    }
  }

  private synchronized void remove(Widget widget) {
    placed.remove(widget.id);
    save();
    broadcasts.fromSystem(intentFor(widget, AppWidgetManager.ACTION_APPWIDGET_DELETED));
    if (getAppWidgetIds(widget.provider).length == 0) {
      broadcasts.fromSystem(intentFor(widget, AppWidgetManager.ACTION_APPWIDGET_DISABLED));
    }
  }

  private synchronized Widget find(String name) {
    return placed.values().stream().filter(widget -> !widget.isPending && widget.provider.getClassName().equals(name)).findFirst().orElse(null);
  }

  private void save() {
    var kept = placed.values().stream().filter(widget -> !widget.isPending);
    SavedState.put(PLACED, kept.map(widget -> widget.id + "=" + widget.provider.getClassName()).collect(Collectors.joining(",")));
  }

  private void sendUpdate(Widget widget) {
    Intent update = new Intent(AppWidgetManager.ACTION_APPWIDGET_UPDATE).setComponent(widget.provider);
    broadcasts.fromSystem(update.putExtra(AppWidgetManager.EXTRA_APPWIDGET_IDS, getAppWidgetIds(widget.provider)));
  }

  private static Intent intentFor(Widget widget, String action) {
    return new Intent(action).setComponent(widget.provider).putExtra(AppWidgetManager.EXTRA_APPWIDGET_ID, widget.id);
  }

  private static Bundle defaultOptions() {
    Bundle options = new Bundle();
    options.putInt(AppWidgetManager.OPTION_APPWIDGET_HOST_CATEGORY, AppWidgetProviderInfo.WIDGET_CATEGORY_HOME_SCREEN);
    options.putInt(AppWidgetManager.OPTION_APPWIDGET_MIN_WIDTH, WIDTH_DP);
    options.putInt(AppWidgetManager.OPTION_APPWIDGET_MAX_WIDTH, WIDTH_DP);
    options.putInt(AppWidgetManager.OPTION_APPWIDGET_MIN_HEIGHT, HEIGHT_DP);
    options.putInt(AppWidgetManager.OPTION_APPWIDGET_MAX_HEIGHT, HEIGHT_DP);
    options.putParcelableArrayList(AppWidgetManager.OPTION_APPWIDGET_SIZES, new ArrayList<>(List.of(new SizeF(WIDTH_DP, HEIGHT_DP))));
    return options;
  }

  private synchronized void show(int[] ids, RemoteViews views, boolean isPartial) {
    for (int id : ids == null ? new int[0] : ids) {
      Widget widget = placed.get(id);
      if (widget == null) {
        continue;
      }
      if (views != null && views.estimateMemoryUsage() > MAX_BITMAP_BYTES) {
        String sizes = "(used: " + views.estimateMemoryUsage() + ", max: " + MAX_BITMAP_BYTES + ")";
        throw Traces.asFromAndroid(new IllegalArgumentException("RemoteViews for widget update exceeds maximum bitmap memory usage " + sizes));
      }
      if (isPartial && widget.views != null) {
        widget.views.mergeRemoteViews(views);
      } else {
        widget.views = views;
      }
      widget.controls = RemoteControl.allIn(widget.views, app.resources());
    }
  }

  @Override
  public void updateAppWidgetIds(String from, int[] ids, RemoteViews views) {
    show(ids, views, false);
  }

  @Override
  public void partiallyUpdateAppWidgetIds(String from, int[] ids, RemoteViews views) {
    show(ids, views, true);
  }

  @Override
  public void updateAppWidgetProvider(ComponentName provider, RemoteViews views) {
    show(getAppWidgetIds(provider), views, false);
  }

  @Override
  public synchronized RemoteViews getAppWidgetViews(String from, int id) {
    return placed.containsKey(id) ? placed.get(id).views : null;
  }

  @Override
  public synchronized int[] getAppWidgetIds(ComponentName provider) {
    return placed.values().stream().filter(widget -> widget.provider.equals(provider)).mapToInt(widget -> widget.id).toArray();
  }

  @Override
  public int[] getAppWidgetIdsForHost(String from, int host) {
    return new int[0];
  }

  @Override
  public synchronized Bundle getAppWidgetOptions(String from, int id) {
    return placed.containsKey(id) ? new Bundle(placed.get(id).options) : Bundle.EMPTY;
  }

  @Override
  public synchronized void updateAppWidgetOptions(String from, int id, Bundle options) {
    if (placed.containsKey(id)) {
      placed.get(id).options.putAll(options);
    }
  }

  @Override
  public synchronized AppWidgetProviderInfo getAppWidgetInfo(String from, int id) {
    AppWidgetProviderInfo info = placed.containsKey(id) ? providers.find(placed.get(id).provider.getClassName()) : null;
    return info == null ? null : info.clone();
  }

  @Override
  public ParceledListSlice<AppWidgetProviderInfo> getInstalledProvidersForProfile(int category, int user, String packageName) {
    return new ParceledListSlice<>(providers.all().stream().map(AppWidgetProviderInfo::clone).collect(Collectors.toList()));
  }

  @Override
  public ParceledListSlice<?> startListening(IAppWidgetHost host, String from, int hostId, int[] ids) {
    return ParceledListSlice.emptyList();
  }

  @Override
  public int getMaxBitmapMemory() {
    return MAX_BITMAP_BYTES;
  }
}
