package droidagent.client;

import android.app.Activity;
import android.os.Bundle;
import android.widget.Button;
import android.widget.EditText;
import android.widget.LinearLayout;
import android.widget.TextView;
import java.util.concurrent.Callable;

/** Sends what is typed into its fields, and shows the answer or the exception. */
public final class Client extends Activity {
  private LinearLayout page;
  private TextView result;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    page = new LinearLayout(this);
    page.setOrientation(LinearLayout.VERTICAL);
    EditText url = addField("Address");
    EditText body = addField("Body");
    addButton("Fetch", () -> Calls.withUrlConnection(textOf(url)));
    addButton("Send", () -> Calls.withOkHttp(textOf(url), textOf(body)));
    addButton("Zip", () -> Calls.postGzip(textOf(url), textOf(body)));
    addButton("Measure", () -> Calls.head(textOf(url)));
    addButton("Listen", () -> Calls.firstLine(textOf(url)));
    addButton("Enter", () -> SignIn.run(textOf(url), textOf(body)));
    result = new TextView(this);
    page.addView(result);
    setContentView(page);
  }

  private EditText addField(String hint) {
    EditText field = new EditText(this);
    field.setHint(hint);
    field.setSingleLine();
    page.addView(field);
    return field;
  }

  private void addButton(String label, Callable<String> call) {
    Button button = new Button(this);
    button.setText(label);
    button.setOnClickListener(
        view -> {
          result.setText("");
          new Thread(() -> show(outcomeOf(call))).start();
        });
    page.addView(button);
  }

  private static String outcomeOf(Callable<String> call) {
    try {
      return "Got " + call.call();
    } catch (Exception failure) {
      return "Failed: " + failure;
    }
  }

  private void show(String text) {
    runOnUiThread(() -> result.setText(text));
  }

  private static String textOf(EditText field) {
    return field.getText().toString();
  }
}
