package droidagent.device.system;

import android.app.Notification;
import android.app.NotificationChannel;
import android.app.NotificationManager;
import android.app.PendingIntent;
import android.app.RemoteInput;
import android.content.Intent;
import android.os.Build;
import android.os.Bundle;
import android.os.Parcel;
import android.service.notification.StatusBarNotification;
import droidagent.device.core.ShadowContexts;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The notification shade. Robolectric's notification manager holds what has been posted. */
public final class Notifications {
  private static final String CHANNELS = "notification_channels";
  private static final List<String> TEXT_EXTRAS = List.of(Notification.EXTRA_TEXT, Notification.EXTRA_BIG_TEXT, Notification.EXTRA_SUB_TEXT);

  private final Client client;
  private final InstalledApp app;
  private final Set<Integer> idsOfServices = new HashSet<>();

  /** {@code inputs} is null unless it is a reply. */
  private record Button(String name, PendingIntent intent, RemoteInput[] inputs) {}

  Notifications(Client client, InstalledApp app) {
    this.client = client;
    this.app = app;
  }

  List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (StatusBarNotification posted : shown()) {
      Stream<Button> buttons = buttonsOf(posted.getNotification()).stream();
      List<Entry.Control> controls = buttons.map(button -> new Entry.Control(button.name(), button.inputs() != null)).toList();
      entries.add(new Entry(Entry.Kind.NOTIFICATION, nameOf(posted), textsOf(posted), controls, isOfService(posted)));
    }
    return entries;
  }

  /** Touches the button of this name, or with null the notification itself. False if there is none. */
  public boolean touch(String name, String buttonName, String reply) throws PendingIntent.CanceledException {
    StatusBarNotification posted = find(name).orElse(null);
    if (posted == null) {
      return false;
    }
    Notification notification = posted.getNotification();
    if (buttonName == null) {
      if ((notification.flags & Notification.FLAG_AUTO_CANCEL) != 0 && !isOfService(posted)) {
        manager().cancel(posted.getTag(), posted.getId());
      }
      client.sendForUser(notification.contentIntent, null);
      return true;
    }
    Button button = buttonsOf(notification).stream().filter(it -> it.name().equals(buttonName)).findFirst().orElse(null);
    if (button != null) {
      client.sendForUser(button.intent(), button.inputs() == null ? null : replyOf(button.inputs(), reply));
    }
    return button != null;
  }

  /** False if there is none of this name. */
  public boolean dismiss(String name) throws PendingIntent.CanceledException {
    StatusBarNotification posted = find(name).orElse(null);
    if (posted != null) {
      manager().cancel(posted.getTag(), posted.getId());
      client.sendForUser(posted.getNotification().deleteIntent, null);
    }
    return posted != null;
  }

  /** Android puts its own notification in place of one with no icon, which has nothing of the app's to touch. */
  synchronized void showForService(int id, Notification notification) {
    if (notification.getSmallIcon() != null) {
      idsOfServices.add(id);
      manager().notify(id, notification);
    }
  }

  synchronized void detachFromService(int id, boolean cancels) {
    if (idsOfServices.remove(id) && cancels) {
      manager().cancel(id);
    }
  }

  void cancelAll() {
    manager().cancelAll();
  }

  /** The app may go on in another JVM, as it does after an update. */
  void saveChannels() {
    List<NotificationChannel> channels = manager().getNotificationChannels();
    if (channels.isEmpty()) {
      return;
    }
    Parcel parcel = Parcel.obtain();
    parcel.writeTypedList(channels);
    String saved = Base64.getEncoder().encodeToString(parcel.marshall());
    if (!saved.equals(SavedState.get(CHANNELS, ""))) {
      SavedState.put(CHANNELS, saved);
    }
  }

  void restoreChannels() {
    byte[] saved = Base64.getDecoder().decode(SavedState.get(CHANNELS, ""));
    if (saved.length > 0) {
      Parcel parcel = Parcel.obtain();
      parcel.unmarshall(saved, 0, saved.length);
      parcel.setDataPosition(0);
      parcel.createTypedArrayList(NotificationChannel.CREATOR).forEach(manager()::createNotificationChannel);
    }
  }

  private synchronized boolean isOfService(StatusBarNotification posted) {
    return posted.getTag() == null && idsOfServices.contains(posted.getId());
  }

  private Optional<StatusBarNotification> find(String name) {
    return shown().stream().filter(posted -> nameOf(posted).equals(name)).findFirst();
  }

  private List<StatusBarNotification> shown() {
    return Stream.of(manager().getActiveNotifications())
        .filter(posted -> app.permissions().allowsNotifications() && hasOpenChannel(posted.getNotification()))
        .sorted(Comparator.comparingInt(StatusBarNotification::getId).thenComparing(posted -> String.valueOf(posted.getTag())))
        .toList();
  }

  private boolean hasOpenChannel(Notification notification) {
    NotificationChannel channel = notification.getChannelId() == null ? null : manager().getNotificationChannel(notification.getChannelId());
    return channel != null ? channel.getImportance() != NotificationManager.IMPORTANCE_NONE : app.targetSdk() < Build.VERSION_CODES.O;
  }

  private static String nameOf(StatusBarNotification posted) {
    Bundle extras = posted.getNotification().extras;
    Stream<CharSequence> texts = Stream.of(Notification.EXTRA_TITLE, Notification.EXTRA_TEXT).map(extras::getCharSequence);
    return texts.filter(Objects::nonNull).map(text -> text.toString().strip()).filter(text -> !text.isEmpty()).findFirst().orElse("#" + posted.getId());
  }

  private static List<String> textsOf(StatusBarNotification posted) {
    Bundle extras = posted.getNotification().extras;
    Stream<CharSequence> texts = TEXT_EXTRAS.stream().map(extras::getCharSequence);
    Stream<CharSequence> lines = Stream.ofNullable(extras.getCharSequenceArray(Notification.EXTRA_TEXT_LINES)).flatMap(Stream::of);
    Stream<String> all = Stream.concat(texts, lines).filter(Objects::nonNull).map(text -> text.toString().strip());
    return all.filter(text -> !text.isEmpty() && !text.equals(nameOf(posted))).distinct().toList();
  }

  @SuppressWarnings("deprecation") // The system reads an app's own layouts from these fields.
  private List<Button> buttonsOf(Notification notification) {
    List<Button> buttons = new ArrayList<>();
    for (Notification.Action action : notification.actions == null ? new Notification.Action[0] : notification.actions) {
      if (action.actionIntent != null) {
        buttons.add(new Button(String.valueOf(action.title), action.actionIntent, action.getRemoteInputs()));
      }
    }
    var layout = notification.bigContentView != null ? notification.bigContentView : notification.contentView;
    RemoteControl.allIn(layout, app.resources()).forEach(control -> buttons.add(new Button(control.name(), control.intent(), null)));
    return buttons;
  }

  private static Intent replyOf(RemoteInput[] inputs, String reply) {
    Bundle results = new Bundle();
    Stream.of(inputs).forEach(input -> results.putCharSequence(input.getResultKey(), reply));
    Intent fillIn = new Intent();
    RemoteInput.addResultsToIntent(inputs, fillIn, results);
    return fillIn;
  }

  private static NotificationManager manager() {
    return ShadowContexts.system().getSystemService(NotificationManager.class);
  }
}
