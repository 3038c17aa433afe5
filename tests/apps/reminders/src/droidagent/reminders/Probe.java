package droidagent.reminders;

import android.Manifest;
import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.database.Cursor;
import android.location.LocationManager;
import android.os.Bundle;
import android.provider.OpenableColumns;
import android.view.GestureDetector;
import android.view.MotionEvent;
import android.widget.LinearLayout;
import android.widget.ScrollView;
import android.widget.TextView;
import java.io.File;
import java.util.Random;
import java.util.TreeSet;

/** Shows what a script has done to the device. */
public class Probe extends Activity {
  private TextView picked;

  @Override
  @SuppressWarnings("deprecation") // An extra's class is what is shown.
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    LinearLayout page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    ScrollView scroller = new ScrollView(this);
    scroller.addView(page);
    setContentView(scroller);
    Bundle extras = getIntent().getExtras();
    for (String name : extras == null ? new TreeSet<String>() : new TreeSet<>(extras.keySet())) {
      Views.text(page, name + ": " + extras.get(name).getClass().getSimpleName() + " " + extras.get(name));
    }
    Views.text(page, new Random().nextBoolean() ? "Heads" : "Tails");
    Views.text(page, "Motto of " + new File(getFilesDir(), "motto.txt").length() + " bytes");
    Views.text(page, "Notifications " + (holds(Manifest.permission.POST_NOTIFICATIONS) ? "allowed" : "denied"));
    TextView place = Views.text(page, "No location");
    if (holds(Manifest.permission.ACCESS_FINE_LOCATION)) {
      LocationManager locations = getSystemService(LocationManager.class);
      locations.requestLocationUpdates(LocationManager.GPS_PROVIDER, 0, 0, at -> place.setText("At " + at.getLatitude() + ", " + at.getLongitude()));
    }
    picked = Views.button(page, "Pick", () -> startActivityForResult(new Intent(Intent.ACTION_GET_CONTENT).setType("image/*"), 1));
    addPad(page);
    for (int line = 1; line <= 80; line++) {
      Views.text(page, "Line " + line);
    }
  }

  private boolean holds(String permission) {
    return checkSelfPermission(permission) == PackageManager.PERMISSION_GRANTED;
  }

  /** It takes gestures, but is no control. */
  private void addPad(LinearLayout page) {
    TextView pad = Views.text(page, "Pad");
    GestureDetector.SimpleOnGestureListener gestures =
        new GestureDetector.SimpleOnGestureListener() {
          @Override
          public boolean onDoubleTap(MotionEvent event) {
            pad.setText("Pad tapped twice");
            return true;
          }

          @Override
          public void onLongPress(MotionEvent event) {
            pad.setText("Pad held");
          }
        };
    GestureDetector detector = new GestureDetector(this, gestures);
    pad.setOnTouchListener((view, event) -> detector.onTouchEvent(event) || event.getAction() == MotionEvent.ACTION_DOWN);
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    try (Cursor row = getContentResolver().query(data.getData(), new String[] {OpenableColumns.DISPLAY_NAME}, null, null, null)) {
      picked.setText(row.moveToFirst() ? "Picked " + row.getString(0) : "Nothing picked");
    }
  }
}
