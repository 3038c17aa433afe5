package droidagent.checks;

import android.app.Activity;
import android.content.Intent;
import android.graphics.Canvas;
import android.graphics.Color;
import android.graphics.Paint;
import android.os.Bundle;
import android.view.MotionEvent;
import android.view.View;

/** Draws itself, so its tree is empty. A touch in its lower half leads on. */
public final class Game extends Activity {
  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    Paint paint = new Paint();
    paint.setColor(Color.GREEN);
    setContentView(
        new View(this) {
          @Override
          protected void onDraw(Canvas canvas) {
            canvas.drawRect(0, getHeight() / 2f, getWidth(), getHeight(), paint);
          }

          @Override
          public boolean onTouchEvent(MotionEvent event) {
            if (event.getAction() == MotionEvent.ACTION_UP && event.getY() > getHeight() / 2f) {
              startActivity(new Intent(Game.this, Echo.class));
            }
            return true;
          }
        });
  }
}
