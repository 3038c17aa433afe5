package droidagent.device.net;

import android.util.Log;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpRequestFactory;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.DefaultHttpRequestParserFactory;
import org.apache.hc.core5.http.io.HttpServerConnection;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;

/** An HTTP proxy on the loopback interface, which ends the app's TLS itself. Each connection carries one request. */
final class ProxyServer {
  private static final int TIMEOUT_MILLIS = 60_000;
  private static final int CHUNK_BYTES = 16_384;

  /** Set where the sandbox must know the port beforehand. 0 takes any free one. */
  private static final int PORT = Integer.getInteger("droidagent.proxyPort", 0);

  /** These are about one connection, or would have a body compressed or withheld. */
  private static final Set<String> DROPPED_HEADERS =
      Set.of(
          "accept-encoding", "connection", "content-length", "expect", "host", "if-modified-since", "if-none-match",
          "keep-alive", "proxy-connection", "transfer-encoding", "upgrade");

  interface Handler {
    Response answer(Request request) throws IOException, InterruptedException, Unanswered;
  }

  private final ServerSocket listener = new ServerSocket(PORT, 64, InetAddress.getLoopbackAddress());
  private final Handler handler;

  ProxyServer(Handler handler) throws IOException {
    this.handler = handler;
    new Thread(this::accept, "proxy").start();
  }

  InetSocketAddress address() {
    return new InetSocketAddress(listener.getInetAddress(), listener.getLocalPort());
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = listener.accept();
        new Thread(() -> serve(socket), "proxy connection").start();
      }
    } catch (IOException closed) {
      Log.w("Proxy", "it no longer accepts connections: " + closed);
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      serve(socket, "");
    } catch (IOException | HttpException | GeneralSecurityException | InterruptedException | RuntimeException failure) {
      Log.w("Proxy", "a request failed: " + failure);
    }
  }

  /** {@code origin} is empty outside a tunnel, where a request has its whole URL. */
  private void serve(Socket socket, String origin) throws IOException, HttpException, GeneralSecurityException, InterruptedException {
    DefaultHttpRequestParserFactory parsers = new DefaultHttpRequestParserFactory(null, new RawTargets());
    DefaultBHttpServerConnection connection = new DefaultBHttpServerConnection(null, Http1Config.DEFAULT, null, null, null, null, parsers, null);
    connection.bind(socket);
    ClassicHttpRequest received = connection.receiveRequestHeader();
    if (received == null) {
      return;
    }
    String method = received.getMethod();
    String target = received.getPath();
    if (method.equals("CONNECT")) {
      socket.getOutputStream().write(ascii("HTTP/1.1 200 OK\r\n\r\n"));
      String host = target.replaceFirst(":\\d+$", "");
      try (Socket tunnel = Authority.INSTANCE.socketsFor(host).createSocket(socket, null, true)) {
        serve(tunnel, "https://" + target.replaceFirst(":443$", ""));
      }
      return;
    }
    connection.receiveRequestEntity(received);
    byte[] body = received.getEntity() == null ? new byte[0] : EntityUtils.toByteArray(received.getEntity());
    Request request = new Request(method, origin + target, kept(Stream.of(received.getHeaders())), body);
    try (Response response = handler.answer(request)) {
      boolean hasBody = request.allowsBody(response.status());
      sendHead(response, hasBody, connection);
      if (hasBody) {
        sendBody(response, socket.getOutputStream());
      }
    } catch (Unanswered unanswered) {
      socket.getOutputStream().write(unanswered.toBytes());
    }
  }

  private static void sendHead(Response response, boolean hasBody, HttpServerConnection connection) throws IOException, HttpException {
    ClassicHttpResponse head = new BasicClassicHttpResponse(response.status());
    kept(response.headers().stream()).forEach(head::addHeader);
    if (response.length() != Response.UNKNOWN_LENGTH) {
      head.addHeader("Content-Length", String.valueOf(response.length()));
    } else if (hasBody) {
      head.addHeader("Transfer-Encoding", "chunked");
    }
    head.addHeader("Connection", "close");
    connection.sendResponseHeader(head);
    connection.flush();
  }

  /** Passes on each piece as it arrives. The library's own chunking holds pieces back until its buffer is full. */
  private static void sendBody(Response response, OutputStream app) throws IOException {
    if (response.length() != Response.UNKNOWN_LENGTH) {
      response.body().transferTo(app);
      return;
    }
    byte[] buffer = new byte[CHUNK_BYTES];
    for (int count; (count = response.body().read(buffer)) > 0; ) {
      app.write(ascii(Integer.toHexString(count) + "\r\n"));
      app.write(buffer, 0, count);
      app.write(ascii("\r\n"));
    }
    app.write(ascii("0\r\n\r\n"));
  }

  private static byte[] ascii(String text) {
    return text.getBytes(StandardCharsets.US_ASCII);
  }

  private static List<Header> kept(Stream<Header> headers) {
    return headers.filter(header -> !DROPPED_HEADERS.contains(header.getName().toLowerCase(Locale.ROOT))).toList();
  }

  /** Keeps a request's target as the app wrote it, since a tunnel's is no URI and others may have unescaped characters. */
  private static final class RawTargets implements HttpRequestFactory<ClassicHttpRequest> {
    @Override
    public ClassicHttpRequest newHttpRequest(String method, String target) {
      return new BasicClassicHttpRequest(method, null, null, target);
    }

    @Override
    public ClassicHttpRequest newHttpRequest(String method, URI target) {
      return newHttpRequest(method, target.toString());
    }
  }
}
