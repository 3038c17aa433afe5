package droidagent.device.core;

import droidagent.device.core.Gaps.Gap;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.json.JSONObject;

/** What the device tells droidagent of its own accord. See docs/helper-protocol.md. */
public final class Events {
  public enum CrashKind {
    JAVA,
    ANR,
    EXIT,
    NATIVE,
    JAVASCRIPT
  }

  /** This gap led to a crash, as {@code link} says. */
  public record Doubt(Gap gap, String link) {}

  private Events() {}

  /** {@code doubt} is null if nothing points to the device. */
  public static void crash(CrashKind kind, String packageName, String trace, Doubt doubt) {
    Map<String, Object> crash = new HashMap<>();
    crash.put("kind", wireName(kind));
    crash.put("package", packageName);
    crash.put("trace", asLogged(trace));
    crash.put("doubt", doubt == null ? null : Map.of("follows_gap", doubt.gap().cause(), "link", doubt.link()));
    send("crash", crash);
  }

  /** {@code trace} is null unless the gap has ended the app's process. */
  static void gap(Gap gap, String trace) {
    Map<String, Object> data = new HashMap<>();
    data.put("kind", wireName(gap.kind()));
    data.put("subject", gap.subject() == null ? null : asLogged(gap.subject()));
    data.put("cause", asLogged(gap.cause()));
    data.put("trace", trace == null ? null : asLogged(trace));
    send("gap", data);
  }

  /** The app's methods that have run for the first time. */
  public static void methods(List<String> methods) {
    send("methods", methods);
  }

  /** A call in this method that is newer than the app's minSdk, and that nothing guards. */
  public static void unguardedCall(String method, String api, int level) {
    send("unguarded_call", Map.of("method", method, "api", api, "level", level));
  }

  /** New hits, in JaCoCo's format. */
  public static void probes(byte[] executionData) {
    send("probes", Base64.getEncoder().encodeToString(executionData));
  }

  /** A request of the app's, with as much of its response as has come. */
  public static void exchange(Map<String, Object> exchange) {
    send("exchange", exchange);
  }

  /** {@code method} is null, and {@code target} a host, if the app could not connect. {@code status} is 0 if no answer came. */
  public static void request(String method, String target, int status) {
    Map<String, Object> data = new HashMap<>();
    data.put("method", method);
    data.put("target", target);
    data.put("status", status);
    send("request", data);
  }

  /** Asks for a new JVM at the next launch. */
  public static void replaceJvm() {
    send("replace_jvm", null);
  }

  public static String wireName(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String asLogged(String text) {
    return String.join("\n", Logcat.linesOf(text));
  }

  private static void send(String name, Object data) {
    // The name must come first, since droidagent knows an event by the start of its line.
    Map<String, Object> event = new LinkedHashMap<>();
    event.put("event", name);
    event.put("data", data);
    Output.write(new JSONObject(event) + "\n");
  }
}
