package droidagent.notes;

import android.app.Activity;
import android.content.Intent;
import android.os.Bundle;
import android.view.Menu;
import android.view.MenuItem;
import android.widget.ArrayAdapter;
import android.widget.ListView;
import java.util.List;

/** The first screen. Planted bug: "Sync now" uses a queue that is never made. */
public final class ListActivity extends Activity {
  private ArrayAdapter<String> titles;
  private List<String> syncQueue;

  @Override
  protected void onCreate(Bundle state) {
    super.onCreate(state);
    setContentView(R.layout.list);
    titles = new ArrayAdapter<>(this, android.R.layout.simple_list_item_1);
    ListView list = findViewById(R.id.notes);
    list.setAdapter(titles);
    list.setEmptyView(findViewById(R.id.empty));
    list.setOnItemClickListener(
        (parent, row, position, id) ->
            startActivity(new Intent(this, NoteActivity.class).putExtra(Intent.EXTRA_TITLE, titles.getItem(position))));
    findViewById(R.id.new_note).setOnClickListener(button -> startActivity(new Intent(this, EditorActivity.class)));
    findViewById(R.id.sync).setOnClickListener(button -> sync());
  }

  @Override
  protected void onResume() {
    super.onResume();
    titles.clear();
    titles.addAll(new Notebook(this).titles());
  }

  @Override
  public boolean onCreateOptionsMenu(Menu menu) {
    getMenuInflater().inflate(R.menu.list, menu);
    return true;
  }

  @Override
  public boolean onOptionsItemSelected(MenuItem item) {
    Class<?> account = new Notebook(this).account() == null ? SignInActivity.class : AccountActivity.class;
    startActivity(new Intent(this, item.getItemId() == R.id.settings ? SettingsActivity.class : account));
    return true;
  }

  private void sync() {
    syncQueue.addAll(new Notebook(this).titles());
  }
}
