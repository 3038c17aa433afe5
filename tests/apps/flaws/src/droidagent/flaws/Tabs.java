package droidagent.flaws;

import android.content.Intent;
import android.os.Bundle;

/** Shows another activity in a tab. */
@SuppressWarnings("deprecation")
public final class Tabs extends android.app.TabActivity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    getTabHost().addTab(getTabHost().newTabSpec("device").setIndicator("Device").setContent(new Intent(this, Device.class)));
  }
}
