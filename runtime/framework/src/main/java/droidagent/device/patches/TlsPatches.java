package droidagent.device.patches;

import com.google.common.base.Strings;
import com.google.common.net.InetAddresses;
import droidagent.device.jvm.Reflect;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;

/**
 * Android's TLS classes take every socket and context for Conscrypt's, and here those are the JDK's. What only makes a
 * connection quicker, such as a session cache on disk, is left out.
 */
@SuppressWarnings("deprecation") // Firebase and Apache's HTTP client still use SSLCertificateSocketFactory.
public final class TlsPatches {
  private static final String FACTORY = "android.net.SSLCertificateSocketFactory";

  private TlsPatches() {}

  @Replaces(in = FACTORY)
  public static SSLSocketFactory makeSocketFactory(Object factory, KeyManager[] keys, TrustManager[] trust) throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys, trust, null);
    return context.getSocketFactory();
  }

  @Replaces(in = FACTORY)
  public static Socket createSocket(Object factory) throws IOException {
    return offerProtocols(factory, delegate(factory).createSocket());
  }

  @Replaces(in = FACTORY)
  public static Socket createSocket(Object factory, InetAddress address, int port) throws IOException {
    return offerProtocols(factory, delegate(factory).createSocket(address, port));
  }

  @Replaces(in = FACTORY)
  public static Socket createSocket(Object factory, InetAddress address, int port, InetAddress local, int localPort) throws IOException {
    return offerProtocols(factory, delegate(factory).createSocket(address, port, local, localPort));
  }

  @Replaces(in = FACTORY)
  public static Socket createSocket(Object factory, String host, int port) throws IOException {
    return verify(factory, delegate(factory).createSocket(host, port), host);
  }

  @Replaces(in = FACTORY)
  public static Socket createSocket(Object factory, String host, int port, InetAddress local, int localPort) throws IOException {
    return verify(factory, delegate(factory).createSocket(host, port, local, localPort), host);
  }

  @Replaces(in = FACTORY)
  public static Socket createSocket(Object factory, Socket plain, String host, int port, boolean closesPlain) throws IOException {
    return verify(factory, delegate(factory).createSocket(plain, host, port, closesPlain), host);
  }

  @Replaces(in = FACTORY)
  public static void setHostname(Object factory, Socket socket, String host) {
    SSLParameters parameters = ((SSLSocket) socket).getSSLParameters();
    parameters.setServerNames(host == null || InetAddresses.isInetAddress(host) ? List.of() : List.of(new SNIHostName(host)));
    ((SSLSocket) socket).setSSLParameters(parameters);
  }

  @Replaces(in = FACTORY)
  public static byte[] getAlpnSelectedProtocol(Object factory, Socket socket) {
    String protocol = ((SSLSocket) socket).getApplicationProtocol();
    return Strings.isNullOrEmpty(protocol) ? null : protocol.getBytes(StandardCharsets.US_ASCII);
  }

  /** Conscrypt has dropped NPN too. */
  @Replaces(in = FACTORY)
  public static byte[] getNpnSelectedProtocol(Object factory, Socket socket) {
    return null;
  }

  @Replaces(in = FACTORY)
  public static void setSoWriteTimeout(Object factory, Socket socket, int millis) {}

  @Replaces(in = FACTORY)
  public static void setUseSessionTickets(Object factory, Socket socket, boolean uses) {}

  @Replaces(in = "android.net.ssl.SSLSockets")
  public static void setUseSessionTickets(SSLSocket socket, boolean uses) {}

  @Replaces(in = "android.net.ssl.SSLEngines")
  public static void setUseSessionTickets(SSLEngine engine, boolean uses) {}

  @Replaces(in = "android.net.SSLSessionCache")
  public static void install(Object cache, SSLContext context) {}

  private static SSLSocketFactory delegate(Object factory) {
    return Reflect.call(factory, "getDelegate");
  }

  private static Socket offerProtocols(Object factory, Socket socket) {
    byte[] lengthPrefixed = Reflect.get(factory, "mAlpnProtocols");
    if (lengthPrefixed == null) {
      return socket;
    }
    List<String> protocols = new ArrayList<>();
    ByteBuffer rest = ByteBuffer.wrap(lengthPrefixed);
    while (rest.hasRemaining()) {
      byte[] name = new byte[Byte.toUnsignedInt(rest.get())];
      rest.get(name);
      protocols.add(new String(name, StandardCharsets.US_ASCII));
    }
    SSLParameters parameters = ((SSLSocket) socket).getSSLParameters();
    parameters.setApplicationProtocols(protocols.toArray(String[]::new));
    ((SSLSocket) socket).setSSLParameters(parameters);
    return socket;
  }

  /** A secure factory makes the handshake at once where it knows the host's name, and checks that name. */
  private static Socket verify(Object factory, Socket socket, String host) throws IOException {
    offerProtocols(factory, socket);
    if (Reflect.<Boolean>get(factory, "mSecure")) {
      int readTimeout = socket.getSoTimeout();
      int handshakeTimeout = Reflect.<Integer>get(factory, "mHandshakeTimeoutMillis");
      socket.setSoTimeout(handshakeTimeout < 0 ? readTimeout : handshakeTimeout);
      android.net.SSLCertificateSocketFactory.verifyHostname(socket, host);
      socket.setSoTimeout(readTimeout);
    }
    return socket;
  }
}
