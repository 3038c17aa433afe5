package droidagent.device.net;

import android.net.Uri;
import java.util.List;
import org.apache.hc.core5.http.Header;

record Request(String method, String url, List<Header> headers, byte[] body) {
  /** An IPv6 address comes without its brackets. */
  String host() {
    return String.valueOf(Uri.parse(url).getHost()).replaceAll("[\\[\\]]", "");
  }

  /** Whether a response with this status has a body. */
  boolean allowsBody(int status) {
    return !method.equals("HEAD") && status != 204 && status != 304;
  }
}
