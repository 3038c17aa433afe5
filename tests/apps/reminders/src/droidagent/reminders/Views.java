package droidagent.reminders;

import android.app.Activity;
import android.view.ViewGroup;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

final class Views {
  private Views() {}

  static LinearLayout page(Activity activity) {
    LinearLayout page = new LinearLayout(activity);
    page.setOrientation(LinearLayout.VERTICAL);
    activity.setContentView(page);
    return page;
  }

  static TextView text(ViewGroup parent, String text) {
    TextView view = new TextView(parent.getContext());
    view.setText(text);
    parent.addView(view);
    return view;
  }

  static Button button(ViewGroup parent, String text, Runnable onClick) {
    Button button = new Button(parent.getContext());
    button.setAllCaps(false);
    button.setText(text);
    button.setOnClickListener(view -> onClick.run());
    parent.addView(button);
    return button;
  }
}
