package droidagent.device;

import android.util.JsonWriter;
import droidagent.device.core.Events;
import droidagent.device.system.Entry;
import droidagent.device.system.SentIntents;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Writes the members of a snapshot that tell what the app shows outside its windows, and what it asks of other apps. */
final class OutsideWriter {
  private OutsideWriter() {}

  static void writeEntries(JsonWriter json, List<Entry> entries) throws IOException {
    json.name("entries").beginArray();
    for (Entry entry : entries) {
      json.beginObject().name("kind").value(Events.wireName(entry.kind())).name("name").value(entry.name());
      json.name("in_use").value(entry.isInUse()).name("texts").beginArray();
      for (String text : entry.texts()) {
        json.value(text);
      }
      json.endArray().name("controls").beginArray();
      for (Entry.Control control : entry.controls()) {
        json.beginObject().name("name").value(control.name()).name("takes_text").value(control.takesText()).endObject();
      }
      json.endArray().endObject();
    }
    json.endArray();
  }

  static void writeSentIntents(JsonWriter json, List<SentIntents.Sent> intents) throws IOException {
    json.name("sent_intents").beginArray();
    for (SentIntents.Sent intent : intents) {
      json.beginObject().name("action").value(intent.action()).name("uri").value(intent.uri());
      json.name("type").value(intent.type()).name("package").value(intent.packageName()).name("extras").beginObject();
      for (Map.Entry<String, String> extra : intent.extras().entrySet()) {
        json.name(extra.getKey()).value(extra.getValue());
      }
      json.endObject().endObject();
    }
    json.endArray();
  }
}
