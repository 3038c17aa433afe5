package droidagent.device.net;

import android.net.Uri;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.message.BasicHeader;

/** Sends a request to its real server. */
final class Forwarder {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final boolean IS_RECORDING = Boolean.getBoolean("droidagent.recordNetwork");

  /** What OkHttp leaves as it is in a path or a query, and {@link URI} refuses. */
  private static final Pattern ILLEGAL_IN_URI = Pattern.compile("[^\\w.~!$&'()*+,;=:@/?%-]|%(?!\\p{XDigit}{2})");

  private Forwarder() {}

  /** Returns once the headers have arrived. */
  static Response send(Request request) throws IOException, InterruptedException, Unanswered {
    if (!IS_RECORDING) {
      return fetch(request);
    }
    Recorder recorder = Recorder.start(request);
    return recorder.record(fetch(request));
  }

  private static Response fetch(Request request) throws IOException, InterruptedException, Unanswered {
    HttpRequest.Builder builder = HttpRequest.newBuilder(toUri(request.url())).timeout(TIMEOUT);
    builder.method(request.method(), HttpRequest.BodyPublishers.ofByteArray(request.body()));
    for (Header header : request.headers()) {
      builder.header(header.getName(), header.getValue());
    }
    // A new one each time, since what the app trusts is known only while it runs.
    HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).version(HttpClient.Version.HTTP_1_1).build();
    try {
      return toResponse(request, client.send(builder.build(), HttpResponse.BodyHandlers.ofInputStream()));
    } catch (ConnectException unreachable) {
      throw new Unanswered(request.host(), "");
    }
  }

  private static Response toResponse(Request request, HttpResponse<InputStream> received) throws IOException {
    List<Header> headers = new ArrayList<>();
    received.headers().map().forEach((name, values) -> values.forEach(value -> headers.add(new BasicHeader(name, value))));
    long length = Headers.contentLength(headers);
    // Android's HttpURLConnection unpacks gzip for the app, and the JDK's does not.
    if (Headers.sayGzip(headers) && length != 0 && request.allowsBody(received.statusCode())) {
      headers.removeIf(header -> header.getName().equalsIgnoreCase("Content-Encoding"));
      return new Response(received.statusCode(), headers, new GZIPInputStream(received.body()), Response.UNKNOWN_LENGTH);
    }
    return new Response(received.statusCode(), headers, received.body(), length);
  }

  private static URI toUri(String url) {
    String origin = url.replaceFirst("^(\\w+://[^/?]*).*", "$1");
    return URI.create(origin + ILLEGAL_IN_URI.matcher(url.substring(origin.length())).replaceAll(illegal -> Uri.encode(illegal.group())));
  }
}
