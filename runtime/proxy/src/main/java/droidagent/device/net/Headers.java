package droidagent.device.net;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.message.BasicHeader;
import org.json.JSONArray;
import org.json.JSONException;

/** Lists of HTTP headers, and the JSON in which droidagent sends and receives them. */
final class Headers {
  private Headers() {}

  /** In lower case, or empty if there is no such header. */
  static String value(List<Header> headers, String name) {
    return headers.stream()
        .filter(header -> header.getName().equalsIgnoreCase(name))
        .map(header -> header.getValue().trim().toLowerCase(Locale.ROOT))
        .findFirst()
        .orElse("");
  }

  static boolean sayGzip(List<Header> headers) {
    return value(headers, "Content-Encoding").equals("gzip");
  }

  static long contentLength(List<Header> headers) {
    String length = value(headers, "Content-Length");
    return length.matches("\\d{1,18}") ? Long.parseLong(length) : Response.UNKNOWN_LENGTH;
  }

  static JSONArray toJson(List<Header> headers) {
    return new JSONArray(headers.stream().map(header -> Map.of("name", header.getName(), "value", header.getValue())).toList());
  }

  static List<Header> fromJson(JSONArray list) throws JSONException {
    List<Header> headers = new ArrayList<>();
    for (int i = 0; i < list.length(); i++) {
      headers.add(new BasicHeader(list.getJSONObject(i).getString("name"), list.getJSONObject(i).getString("value")));
    }
    return headers;
  }
}
