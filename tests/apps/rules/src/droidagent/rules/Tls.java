package droidagent.rules;

import android.content.Context;
import android.net.SSLSessionCache;
import android.net.ssl.SSLSockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLSocket;

/** Android's own socket factory, against a server that never answers. */
@SuppressWarnings("deprecation") // Libraries still use that factory.
final class Tls {
  private Tls() {}

  static void tryAll(Context app) {
    android.net.SSLCertificateSocketFactory factory =
        (android.net.SSLCertificateSocketFactory) android.net.SSLCertificateSocketFactory.getDefault(100, new SSLSessionCache(app));
    try (ServerSocket server = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      int port = server.getLocalPort();
      Check.value("server's name", () -> nameToSend(factory, factory.createSocket()));
      Check.value("by address", () -> nameToSend(factory, factory.createSocket(server.getInetAddress(), port)));
      Check.call("handshake", () -> factory.createSocket("localhost", port));
      Check.call("handshake on a socket", () -> factory.createSocket(new Socket("localhost", port), "localhost", port, true));
    } catch (IOException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private static String nameToSend(android.net.SSLCertificateSocketFactory factory, Socket created) throws IOException {
    try (SSLSocket socket = (SSLSocket) created) {
      factory.setUseSessionTickets(socket, true);
      SSLSockets.setUseSessionTickets(socket, true);
      factory.setHostname(socket, "example.com");
      return ((SNIHostName) socket.getSSLParameters().getServerNames().get(0)).getAsciiName();
    }
  }
}
