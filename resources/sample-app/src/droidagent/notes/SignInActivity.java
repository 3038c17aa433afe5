package droidagent.notes;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.widget.EditText;
import android.widget.Toast;

/** Lets in one account: that of the persona jade. */
public final class SignInActivity extends Activity {
  private static final String EMAIL = "jade@example.com";
  private static final String PASSWORD = "Tea-and-maps-42";

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.sign_in);
    findViewById(R.id.sign_in).setOnClickListener(button -> signIn());
  }

  private void signIn() {
    if (textOf(R.id.email).equals(EMAIL) && textOf(R.id.password).equals(PASSWORD)) {
      new Notebook(this).setAccount(EMAIL);
      startActivity(new Intent(this, AccountActivity.class));
      finish();
    } else {
      Toast.makeText(this, "Wrong email or password", Toast.LENGTH_SHORT).show();
    }
  }

  private String textOf(int field) {
    return this.<EditText>findViewById(field).getText().toString();
  }
}
