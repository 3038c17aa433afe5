package droidagent.helper;

import android.graphics.Bitmap;
import android.graphics.Point;
import android.os.Build;
import android.util.Base64;
import android.util.JsonWriter;
import android.util.Log;
import android.view.KeyEvent;
import android.view.accessibility.AccessibilityNodeInfo;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.json.JSONException;
import org.json.JSONObject;

/** The wire protocol: one line of JSON a request, one a reply. See docs/helper-protocol.md. */
public final class Session {
  static final int PROTOCOL = 1;

  private final Host host;
  private final TreeReader trees;
  private final Gestures gestures;
  private boolean settled = true;

  public Session(Host host) {
    this.host = host;
    this.trees = new TreeReader(host);
    this.gestures = new Gestures(host);
  }

  /** Greets, then answers requests until the input ends. Each reply is a single write. */
  public void serve(InputStream input, OutputStream output) throws IOException {
    send(output, "{\"id\":0,\"protocol\":" + PROTOCOL + ",\"api\":" + Build.VERSION.SDK_INT + "}");
    BufferedReader requests = new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      send(output, answer(line));
    }
  }

  private static void send(OutputStream output, String reply) throws IOException {
    output.write((reply + "\n").getBytes(StandardCharsets.UTF_8));
    output.flush();
  }

  private String answer(String line) {
    long id = 0;
    try {
      JSONObject request = new JSONObject(line);
      id = request.getLong("id");
      StringWriter reply = new StringWriter();
      JsonWriter json = new JsonWriter(reply);
      json.beginObject().name("id").value(id);
      carryOut(request.getString("op"), request, json);
      json.endObject().close();
      return reply.toString();
    } catch (Refusal refusal) {
      return error(id, refusal.code, refusal.getMessage());
    } catch (Exception failure) {
      return error(id, "failed", Log.getStackTraceString(failure));
    }
  }

  private static String error(long id, String code, String message) {
    return "{\"id\":" + id + ",\"error\":\"" + code + "\",\"message\":" + JSONObject.quote(message) + "}";
  }

  private void carryOut(String op, JSONObject request, JsonWriter reply) throws Exception {
    if (op.equals("snapshot")) {
      snapshot(reply);
    } else if (op.equals("screenshot")) {
      screenshot(reply);
    } else {
      act(op, request);
      settled = host.settle();
    }
  }

  private void act(String op, JSONObject request) throws Exception {
    switch (op) {
      case "tap":
        press(request, Gestures.TAP_MILLIS);
        break;
      case "long_tap":
        press(request, Gestures.LONG_TAP_MILLIS);
        break;
      case "scroll":
        gestures.scroll(target(request), Direction.parse(request.getString("direction")));
        break;
      case "set_text":
        gestures.setText(target(request), request.getString("text"));
        break;
      case "back":
        gestures.key(KeyEvent.KEYCODE_BACK);
        break;
      case "enter":
        gestures.key(KeyEvent.KEYCODE_ENTER);
        break;
      case "home":
        gestures.key(KeyEvent.KEYCODE_HOME);
        break;
      case "rotate":
        host.rotate();
        break;
      case "wait":
        host.pause(request.getLong("millis"));
        break;
      default:
        if (!host.command(op, request)) {
          throw new JSONException("unknown operation " + op);
        }
    }
  }

  private void press(JSONObject request, long millis) throws Exception {
    if (request.has("node")) {
      target(request);
    }
    gestures.press(request.getInt("x"), request.getInt("y"), millis);
  }

  private AccessibilityNodeInfo target(JSONObject request) throws Exception {
    int key = request.getInt("node");
    return host.withNodes(() -> trees.confirm(key));
  }

  private void snapshot(JsonWriter json) throws Exception {
    host.withNodes(
        () -> {
          trees.writeWindows(json.name("windows"));
          return null;
        });
    Point size = host.displaySize();
    json.name("width").value(size.x).name("height").value(size.y);
    json.name("settled").value(settled).name("cut").value(trees.wasCut());
    long lastAlarm = host.millisToLastAlarm();
    if (lastAlarm >= 0) {
      json.name("last_alarm").value(lastAlarm);
    }
    json.name("activity").value(host.foregroundActivity());
    strings(json.name("opened"), host.drainOpenedActivities());
    strings(json.name("toasts"), host.drainToasts());
  }

  private void screenshot(JsonWriter json) throws Exception {
    Bitmap picture = host.screenshot();
    if (picture != null) {
      ByteArrayOutputStream png = new ByteArrayOutputStream();
      picture.compress(Bitmap.CompressFormat.PNG, 100, png);
      picture.recycle();
      json.name("png").value(Base64.encodeToString(png.toByteArray(), Base64.NO_WRAP));
    }
  }

  private static void strings(JsonWriter json, List<String> values) throws IOException {
    json.beginArray();
    for (String value : values) {
      json.value(value);
    }
    json.endArray();
  }
}
