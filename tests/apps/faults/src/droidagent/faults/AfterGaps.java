package droidagent.faults;

import android.database.Cursor;
import android.hardware.camera2.CameraManager;
import android.net.Uri;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Scanner;

/** Crashes that follow a gap. Only some are caused by it. */
public final class AfterGaps extends Page {
  /** Nothing listens on the sandbox's own loopback. */
  private static final String SERVER = "https://127.0.0.1:9/";

  @Override
  void addButtons() {
    button("Ping", () -> inBackground(this::pingAndShowTitle));
    button("Fetch", () -> inBackground(this::showAnswer));
    button("Next event", this::showEvent);
    button("Lens", this::showCamera);
    button("Engine", this::showVersion);
  }

  private void pingAndShowTitle() {
    fetch();
    say(getIntent().getStringExtra("title").trim());
  }

  private void showAnswer() {
    say(fetch().trim());
  }

  private static String fetch() {
    try (InputStream answer = new URL(SERVER).openStream()) {
      return new Scanner(answer).nextLine();
    } catch (IOException unreachable) {
      return null;
    }
  }

  private void showEvent() {
    try (Cursor events = getContentResolver().query(Uri.parse("content://com.android.calendar/events"), new String[] {"title"}, null, null, null)) {
      events.moveToFirst();
      say(events.getString(0));
    }
  }

  private void showCamera() throws Exception {
    say(getSystemService(CameraManager.class).getCameraIdList()[0]);
  }

  private void showVersion() {
    String version = null;
    try {
      System.loadLibrary("engine");
      version = engineVersion();
    } catch (UnsatisfiedLinkError missing) {
      // The version stays unknown.
    }
    say(version.trim());
  }

  private static native String engineVersion();
}
