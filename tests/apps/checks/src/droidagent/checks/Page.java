package droidagent.checks;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.view.View;
import android.widget.Button;
import android.widget.LinearLayout;
import android.widget.TextView;

/** A column of buttons under a line that says what has happened. */
abstract class Page extends Activity {
  private LinearLayout column;
  private TextView status;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    column = new LinearLayout(this);
    column.setOrientation(LinearLayout.VERTICAL);
    status = add(new TextView(this));
    setContentView(column);
  }

  final void say(String text) {
    status.setText(text);
  }

  final <T extends View> T add(T view) {
    column.addView(view);
    return view;
  }

  final Button button(String label, Runnable action) {
    Button button = add(new Button(this));
    button.setAllCaps(false);
    button.setText(label);
    button.setOnClickListener(view -> action.run());
    return button;
  }

  final void open(Class<?> activity) {
    startActivity(new Intent(this, activity));
  }
}
