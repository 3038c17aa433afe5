package droidagent.faults;

import android.widget.Button;

/** Two bugs, in listeners that one method sets. Released baselines name them, so keep the method's name. */
public final class Listeners extends Page {
  private String link;
  private String title;

  @Override
  void addButtons() {
    add("Copy").setOnClickListener(view -> say(link.trim()));
    add("Export").setOnClickListener(view -> say(title.toUpperCase()));
  }

  private Button add(String label) {
    Button button = new Button(this);
    button.setAllCaps(false);
    button.setText(label);
    column.addView(button);
    return button;
  }
}
