package droidagent.device.net;

import android.net.Uri;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hc.core5.http.Header;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** One entry of a HAR file. Where its request has a stand-in for a credential, the app may send the real value. */
final class Mock {
  /** A secret's name, as in {@code ${PASSWORD}}. */
  private static final String PLACEHOLDER = "\\$\\{\\w+\\}";

  // A likeness is at most 1, and each of these outweighs all that follow it.
  private static final double SAME_PATH = 16;
  private static final double SAME_OPERATION = 8;
  private static final double SAME_PARAMETERS = 4;
  private static final double SAME_BUT_FOR_CREDENTIALS = 2;

  private final RequestText request;
  private final Pattern standIn;
  private final Pattern path;
  private final int status;
  private final List<Header> headers;

  /** Null if the entry was saved without its content. */
  private final byte[] body;

  Mock(JSONObject exchange) throws JSONException {
    request = RequestText.of(exchange.getString("method"), exchange.getString("url"), bytes(exchange, "request_body"));
    standIn = anyOf(exchange.optJSONArray("stand_ins"));
    path = Pattern.compile(Stream.of(standIn.split(request.path(), -1)).map(Pattern::quote).collect(Collectors.joining("[^/]+")));
    status = exchange.getInt("status");
    headers = Headers.fromJson(exchange.getJSONArray("headers"));
    body = exchange.isNull("body") ? null : bytes(exchange, "body");
  }

  /** A query or a body may hold a time or a key, so they only choose among the entries for a path and an operation. */
  boolean isFor(RequestText sent) {
    boolean isOtherOperation = !request.operation().isEmpty() && !sent.operation().isEmpty() && !request.operation().equals(sent.operation());
    return request.method().equals(sent.method()) && !isOtherOperation && path.matcher(sent.path()).matches();
  }

  /** Higher for a better fit. */
  double fit(RequestText sent) {
    double fit = (request.path().equals(sent.path()) ? SAME_PATH : 0) + (request.operation().equals(sent.operation()) ? SAME_OPERATION : 0);
    if (request.parameters().equals(sent.parameters())) {
      return fit + SAME_PARAMETERS;
    }
    if (differsOnlyInCredentials(sent.parameters())) {
      return fit + SAME_BUT_FOR_CREDENTIALS;
    }
    // A stand-in that the app sends back counts. One that it cannot know must not count against the entry.
    String known = standIn.matcher(request.parameters()).replaceAll(found -> sent.parameters().contains(found.group()) ? "$0" : "");
    return fit + Likeness.between(known, sent.parameters());
  }

  boolean hasBody() {
    return body != null;
  }

  Response response() {
    if (request.method().equals("HEAD")) {
      return new Response(status, headers, InputStream.nullInputStream(), Headers.contentLength(headers));
    }
    return Response.of(status, headers, body);
  }

  /** A stand-in is as long as the value that it replaced. A placeholder stands for any value. */
  private boolean differsOnlyInCredentials(String sent) {
    String[] literals = standIn.split(request.parameters(), -1);
    List<String> values =
        standIn.matcher(request.parameters()).results()
            .map(found -> found.group().matches(PLACEHOLDER) ? "[^\\r\\n]+" : ".{" + found.group().length() + "}")
            .toList();
    if (values.isEmpty()) {
      return false;
    }
    StringBuilder pattern = new StringBuilder(Pattern.quote(literals[0]));
    for (int i = 0; i < values.size(); i++) {
      pattern.append(values.get(i)).append(Pattern.quote(literals[i + 1]));
    }
    return Pattern.compile(pattern.toString(), Pattern.DOTALL).matcher(sent).matches();
  }

  /** Matches each of the stand-ins, as it is in a body or a URL, and any placeholder. */
  private static Pattern anyOf(JSONArray standIns) throws JSONException {
    List<String> texts = new ArrayList<>();
    for (int i = 0; standIns != null && i < standIns.length(); i++) {
      texts.addAll(List.of(standIns.getString(i), Uri.decode(standIns.getString(i))));
    }
    Stream<String> longestFirst = texts.stream().filter(text -> !text.isEmpty()).distinct().sorted(Comparator.comparing(String::length).reversed());
    return Pattern.compile(Stream.concat(Stream.of(PLACEHOLDER), longestFirst.map(Pattern::quote)).collect(Collectors.joining("|")));
  }

  private static byte[] bytes(JSONObject exchange, String name) throws JSONException {
    return Base64.getDecoder().decode(exchange.getString(name));
  }
}
