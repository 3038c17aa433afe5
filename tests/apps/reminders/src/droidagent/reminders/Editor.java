package droidagent.reminders;

import android.app.Activity;
import android.net.Uri;
import android.os.Bundle;
import android.text.InputType;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.Toast;
import java.util.concurrent.TimeUnit;

public class Editor extends Activity {
  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    LinearLayout page = Views.page(this);
    Uri link = getIntent().getData();
    EditText title = field(page, "Title", InputType.TYPE_CLASS_TEXT, link == null ? "" : link.getQueryParameter("title"));
    EditText minutes = field(page, "Minutes", InputType.TYPE_CLASS_NUMBER, String.valueOf(getIntent().getIntExtra("minutes", 10)));
    minutes.setSelectAllOnFocus(true);
    Views.button(page, "Save", () -> save(title.getText().toString(), minutes.getText().toString()));
  }

  private EditText field(LinearLayout page, String hint, int inputType, String text) {
    EditText field = new EditText(this);
    field.setHint(hint);
    field.setInputType(inputType);
    field.setText(text);
    page.addView(field);
    return field;
  }

  private void save(String title, String minutes) {
    if (title.isEmpty() || !minutes.matches("[0-9]{1,6}")) {
      Toast.makeText(this, "A reminder needs a title and a time", Toast.LENGTH_SHORT).show();
      return;
    }
    long due = System.currentTimeMillis() + TimeUnit.MINUTES.toMillis(Long.parseLong(minutes));
    Store.change(this, "INSERT INTO reminders VALUES (?, ?, 0)", title, due);
    finish();
  }
}
