package droidagent.device.patches;

import android.media.MediaMetadata;
import android.media.session.PlaybackState;

/** Lets a media controller read what was last told to a session. An app has one at a time. */
public final class MediaPatches {
  private static final String SESSION = "android.media.session.MediaSession";
  private static final String CONTROLLER = "android.media.session.MediaController";

  private static volatile MediaMetadata metadata;
  private static volatile PlaybackState state;

  private MediaPatches() {}

  public static void forget() {
    metadata = null;
    state = null;
  }

  @Replaces(in = SESSION)
  public static void setMetadata(Object session, MediaMetadata told) {
    metadata = told;
  }

  @Replaces(in = SESSION)
  public static void setPlaybackState(Object session, PlaybackState told) {
    state = told;
  }

  @Replaces(in = CONTROLLER)
  public static MediaMetadata getMetadata(Object controller) {
    return metadata;
  }

  @Replaces(in = CONTROLLER)
  public static PlaybackState getPlaybackState(Object controller) {
    return state;
  }
}
