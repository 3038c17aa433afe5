package droidagent.device.process;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The nulls that the app got from the system around it, where a phone may well have had something to give. */
public final class SystemNulls {
  /** In the JVM's message for a NullPointerException. */
  private static final Pattern NULL_RECEIVER = Pattern.compile("^Cannot invoke \"([\\w.$]+)\\.\\w+\\(");

  /** The method that gave each type's null. */
  private static final Map<String, String> SOURCES = new ConcurrentHashMap<>();

  private SystemNulls() {}

  /** Converted code passes on each result of a call to the system. */
  public static void saw(Object result, String type, String method) {
    if (result == null) {
      SOURCES.put(type, method);
    }
  }

  static void forget() {
    SOURCES.clear();
  }

  /** The method that gave a null of the type that this exception is about, or null. */
  static String behind(NullPointerException failure) {
    Matcher receiver = NULL_RECEIVER.matcher(String.valueOf(failure.getMessage()));
    return receiver.find() ? SOURCES.get(receiver.group(1)) : null;
  }
}
