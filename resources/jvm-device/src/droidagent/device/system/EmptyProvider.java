package droidagent.device.system;

import android.app.ContentProviderHolder;
import android.content.ContentProvider;
import android.content.ContentUris;
import android.content.ContentValues;
import android.content.pm.ProviderInfo;
import android.database.Cursor;
import android.database.MatrixCursor;
import android.net.Uri;
import android.provider.BaseColumns;
import droidagent.device.Gaps;
import droidagent.device.ShadowContexts;
import java.util.Set;
import org.robolectric.RuntimeEnvironment;

/** Stands in for each of Android's own content providers. It has every column and no rows. */
final class EmptyProvider extends ContentProvider {
  private static final Set<String> AUTHORITIES =
      Set.of(
          "media", "contacts", "com.android.contacts", "call_log", "com.android.calendar", "sms", "mms", "mms-sms",
          "telephony", "downloads", "settings", "user_dictionary");

  /** Null for an authority that a plain phone would not have either. */
  static ContentProviderHolder holderFor(String authority) {
    if (!AUTHORITIES.contains(authority)) {
      return null;
    }
    ProviderInfo info = new ProviderInfo();
    info.authority = authority;
    info.packageName = "android";
    info.name = authority;
    info.exported = true;
    info.applicationInfo = ShadowContexts.system().getApplicationInfo();
    EmptyProvider provider = new EmptyProvider();
    provider.attachInfoForTesting(RuntimeEnvironment.getApplication(), info);
    ContentProviderHolder holder = new ContentProviderHolder(info);
    holder.provider = provider.getIContentProvider();
    holder.noReleaseNeeded = true;
    return holder;
  }

  @Override
  public boolean onCreate() {
    return true;
  }

  @Override
  public Cursor query(Uri uri, String[] columns, String selection, String[] arguments, String order) {
    noteGap(uri);
    return new MatrixCursor(columns != null ? columns : new String[] {BaseColumns._ID}) {
      @Override
      public int getColumnIndex(String name) {
        return columns != null ? super.getColumnIndex(name) : 0;
      }
    };
  }

  @Override
  public Uri insert(Uri uri, ContentValues values) {
    noteGap(uri);
    return ContentUris.withAppendedId(uri, 1);
  }

  @Override
  public int update(Uri uri, ContentValues values, String selection, String[] arguments) {
    return 0;
  }

  @Override
  public int delete(Uri uri, String selection, String[] arguments) {
    return 0;
  }

  @Override
  public String getType(Uri uri) {
    return null;
  }

  private static void noteGap(Uri uri) {
    Gaps.note("the " + uri.getAuthority() + " provider is empty and keeps nothing");
  }
}
