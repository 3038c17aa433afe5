package droidagent.client;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URL;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.GzipSink;
import okio.Okio;

/** One request of each kind. */
final class Calls {
  static final MediaType JSON = MediaType.parse("application/json");

  private Calls() {}

  static String withUrlConnection(String url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) new URL(url).openConnection();
    try (BufferedSource body = Okio.buffer(Okio.source(connection.getInputStream()))) {
      return body.readUtf8();
    }
  }

  /** A GET if the body is empty, and otherwise a POST. */
  static String withOkHttp(String url, String body) throws IOException {
    Request.Builder request = new Request.Builder().url(url);
    return textOf(body.isEmpty() ? request : request.post(RequestBody.create(JSON, body)));
  }

  static String postGzip(String url, String body) throws IOException {
    Buffer packed = new Buffer();
    try (BufferedSink sink = Okio.buffer(new GzipSink(packed))) {
      sink.writeUtf8(body);
    }
    return textOf(new Request.Builder().url(url).header("Content-Encoding", "gzip").post(RequestBody.create(JSON, packed.readByteArray())));
  }

  static String head(String url) throws IOException {
    try (Response response = send(new Request.Builder().url(url).head())) {
      return response.header("Content-Length") + " bytes";
    }
  }

  static String firstLine(String url) throws IOException {
    try (Response response = send(new Request.Builder().url(url))) {
      return response.body().source().readUtf8Line();
    }
  }

  static String textOf(Request.Builder request) throws IOException {
    try (Response response = send(request)) {
      return response.body().string();
    }
  }

  static Response send(Request.Builder request) throws IOException {
    return new OkHttpClient().newCall(request.build()).execute();
  }
}
