package droidagent.flaws;

import android.Manifest;
import android.app.Activity;
import android.content.pm.PackageManager;
import android.content.res.Configuration;
import android.os.Bundle;
import android.provider.ContactsContract;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.io.IOException;
import java.net.URL;
import java.util.Locale;

/** Shows the device's configuration, and does what a phone may refuse. */
public final class Device extends Activity {
  private LinearLayout page;

  @Override
  protected void onResume() {
    super.onResume();
    page = new LinearLayout(this);
    page.setFitsSystemWindows(true);
    page.setOrientation(LinearLayout.VERTICAL);
    Configuration configuration = getResources().getConfiguration();
    show(Locale.getDefault().toLanguageTag() + " " + configuration.getLocales().get(0).getLanguage());
    show(configuration.getLayoutDirection() == View.LAYOUT_DIRECTION_RTL ? "right to left" : "left to right");
    show((configuration.uiMode & Configuration.UI_MODE_NIGHT_MASK) == Configuration.UI_MODE_NIGHT_YES ? "dark" : "light");
    show("font " + configuration.fontScale);
    show("width " + configuration.screenWidthDp);
    show(checkSelfPermission(Manifest.permission.READ_CONTACTS) == PackageManager.PERMISSION_GRANTED ? "granted" : "denied");
    show("fields " + Device.class.getDeclaredFields().length);
    offer("Ask", () -> requestPermissions(new String[] {Manifest.permission.READ_CONTACTS}, 1));
    offer("Read", () -> getContentResolver().query(ContactsContract.Contacts.CONTENT_URI, null, null, null, null).close());
    offer("Fetch", this::fetch);
    setContentView(page);
  }

  private void fetch() {
    try {
      new URL("http://127.0.0.1:1/").openStream().close();
    } catch (IOException refused) {
      show("offline");
    }
  }

  private void show(String text) {
    TextView view = new TextView(this);
    view.setText(text);
    page.addView(view);
  }

  private void offer(String label, Runnable action) {
    Button button = new Button(this);
    button.setText(label);
    button.setOnClickListener(view -> action.run());
    page.addView(button);
  }
}
