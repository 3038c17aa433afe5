package droidagent.device.net;

import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.message.BasicHeader;

/** In the answer to a HEAD request, {@code length} is that of the body which a GET would have. */
record Response(int status, List<Header> headers, InputStream body, long length) implements Closeable {
  static final long UNKNOWN_LENGTH = -1;

  static Response of(int status, List<Header> headers, byte[] body) {
    return new Response(status, headers, new ByteArrayInputStream(body), body.length);
  }

  static Response of(int status, String type, String body) {
    return of(status, List.of(new BasicHeader("Content-Type", type)), body.getBytes(StandardCharsets.UTF_8));
  }

  /** Whether the body is a series of messages that may never end. */
  boolean isEventStream() {
    return Headers.value(headers, "Content-Type").matches(".*(event-stream|ndjson|jsonl|json-seq|stream\\+json|x-mixed-replace).*");
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
