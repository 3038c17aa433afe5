package droidagent.device.net;

import droidagent.device.core.Events;
import droidagent.device.core.Gaps;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.json.JSONException;

/** Leads the app's HTTP traffic through a proxy, which answers from a HAR file, records, or adds a fault. */
public final class Traffic {
  private static final boolean IS_INTERCEPTED = Boolean.getBoolean("droidagent.interceptNetwork");

  private static volatile Fault fault = Fault.NONE;
  private static Mocks mocks;
  private static ProxySelector selector;

  private Traffic() {}

  public static boolean isIntercepted() {
    return IS_INTERCEPTED || Gaps.isChanged(Gaps.Kind.NETWORK);
  }

  /** Whether something can answer the app's requests: a server, or the mocks. */
  public static boolean isAnswered() {
    return isIntercepted() || Boolean.getBoolean("droidagent.network");
  }

  public static void start() throws IOException, JSONException {
    String file = System.getProperty("droidagent.mockNetwork");
    if (file != null) {
      mocks = new Mocks(Path.of(file));
    }
    startProxyIfNeeded();
  }

  /** Call on a thread that is not the app's, since the proxy outlives the app's process. */
  public static void startProxyIfNeeded() throws IOException {
    if (isIntercepted() && selector == null) {
      selector = new Selector(new Proxy(Proxy.Type.HTTP, new ProxyServer(Traffic::answerAndReport).address()));
    }
  }

  public static Fault fault() {
    return fault;
  }

  public static void setFault(Fault wanted) {
    fault = wanted;
  }

  public static void onProcessStart() {
    if (selector != null) {
      ProxySelector.setDefault(selector);
    }
    if (mocks != null) {
      mocks.rewind();
    }
  }

  private static Response answerAndReport(Request request) throws IOException, InterruptedException, Unanswered {
    int status = 0;
    try {
      Response response = answer(request);
      status = response.status();
      return response;
    } finally {
      Events.request(request.method(), request.url(), status);
    }
  }

  private static Response answer(Request request) throws IOException, InterruptedException, Unanswered {
    Fault current = fault;
    if (current == Fault.OFFLINE) {
      throw new Unanswered(request.host(), "");
    }
    Response replacement = current.replacement();
    if (replacement != null) {
      return replacement;
    }
    try {
      return current.applyTo(request, serversAnswer(request));
    } catch (Unanswered unanswered) {
      if (Gaps.isChanged(Gaps.Kind.NETWORK)) {
        return Response.of(200, "application/json", "{}");
      }
      throw unanswered;
    }
  }

  private static Response serversAnswer(Request request) throws IOException, InterruptedException, Unanswered {
    if (!IS_INTERCEPTED) {
      throw new Unanswered(request.host(), "");
    }
    return mocks == null ? Forwarder.send(request) : mocks.answer(request);
  }

  private static final class Selector extends ProxySelector {
    private final Proxy proxy;

    Selector(Proxy proxy) {
      this.proxy = proxy;
    }

    @Override
    public List<Proxy> select(URI uri) {
      return List.of(isIntercepted() && String.valueOf(uri.getScheme()).startsWith("http") ? proxy : Proxy.NO_PROXY);
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {
      // There is no other proxy to choose.
    }
  }
}
