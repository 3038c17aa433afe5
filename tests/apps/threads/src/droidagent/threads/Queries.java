package droidagent.threads;

import android.content.AsyncQueryHandler;
import android.content.ContentResolver;
import android.content.ContentValues;
import android.net.Uri;
import android.os.Looper;

/** Work on the one thread that Android has for every {@link AsyncQueryHandler}. */
final class Queries {
  private Queries() {}

  /** A null address crashes that thread. */
  static String insert(ContentResolver resolver, Uri address) {
    Looper.prepare();
    AsyncQueryHandler handler = new AsyncQueryHandler(resolver) {
      @Override
      protected void onInsertComplete(int token, Object cookie, Uri inserted) {
        Looper.myLooper().quit();
      }
    };
    handler.startInsert(0, null, address, new ContentValues());
    Looper.loop();
    return "answered";
  }
}
