package droidagent.variants;

import android.app.Activity;
import android.os.Bundle;
import android.widget.Button;

/** Has the names that R8 and the Kotlin compiler make up. The release variant really changes the methods named "changed". */
public final class Cart extends Activity {
  Item L = new Item();
  int minimumLength;
  int minimumLines;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    Button add = new Button(this);
    add.setText("Add");
    add.setOnClickListener(view -> add.setText(total$app_debug$default() + " " + L));
    setContentView(add);
  }

  public int total$app_debug(int count) {
    return 3 * count;
  }

  public int total$app_debug$default() {
    return total$app_debug(1);
  }

  public int discount$app_debug(int count) {
    return count / 2;
  }

  public String referenceToTotal() {
    return "total$app_debug(I)I";
  }

  public int changedNumber$app_debug() {
    return 41;
  }

  public int changedCall() {
    return discount$app_debug(2);
  }

  public int changedField() {
    return minimumLength;
  }
}
