package droidagent.device.jdk;

import android.app.ActivityThread;
import android.app.Application;
import android.content.pm.PackageManager;
import dalvik.system.BlockGuard;
import droidagent.device.clock.Threads;
import droidagent.device.core.Events;
import droidagent.device.core.Gaps;
import droidagent.device.core.Gaps.Gap;
import droidagent.device.jvm.Traces;
import droidagent.device.net.Fault;
import droidagent.device.net.Traffic;
import droidagent.device.net.Unanswered;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.bouncycastle.util.IPAddress;

/** Notes the connections and name look-ups that fail for want of a network, whether or not the app catches that. */
public final class Network {
  private static final boolean IS_AVAILABLE = Boolean.getBoolean("droidagent.network");
  private static final ThreadLocal<InetAddress> CONNECTING_TO = new ThreadLocal<>();

  /** The address at which an emulator reaches the computer that it runs on. */
  private static final String EMULATOR_HOST = "10.0.2.2";

  private static final String LOCALHOST = "localhost";
  private static final String IPV6_LOCALHOST = "ip6-localhost";

  private static final Set<String> DATAGRAM_METHODS = Set.of("send", "write", "connect", "join");

  private Network() {}

  public static boolean isAvailable() {
    return IS_AVAILABLE;
  }

  /** Returns the address to connect to. */
  static InetAddress onConnect(InetAddress address) {
    enforcePolicies();
    CONNECTING_TO.set(address);
    return IS_AVAILABLE && address.getHostAddress().equals(EMULATOR_HOST) ? InetAddress.getLoopbackAddress() : address;
  }

  /** Null unless the device is offline, when no name but its own resolves. */
  static UnknownHostException lookUpFailure(String host) {
    if (Traffic.fault() != Fault.OFFLINE || host.equalsIgnoreCase(LOCALHOST)) {
      return null;
    }
    enforcePolicies();
    return withoutHookFrames(unknownHost(host));
  }

  /** A phone always resolves localhost, but a sandbox with no network has no hosts file. Null for other names. */
  static InetAddress[] knownAddresses(String host) throws UnknownHostException {
    if (host.equalsIgnoreCase(IPV6_LOCALHOST)) {
      return new InetAddress[] {InetAddress.getByAddress(host, InetAddress.getByName("::1").getAddress())};
    }
    if (IS_AVAILABLE || !host.equalsIgnoreCase(LOCALHOST)) {
      return null;
    }
    enforcePolicies();
    return new InetAddress[] {InetAddress.getLoopbackAddress()};
  }

  /** What an offline phone would throw, if these bytes say that the proxy has no answer. Otherwise null. */
  static IOException readFailure(ByteBuffer received) {
    Unanswered unanswered = Traffic.isIntercepted() ? Unanswered.parse(received) : null;
    if (unanswered == null) {
      return null;
    }
    String host = unanswered.host();
    boolean needsNoLookUp = IPAddress.isValid(host) || host.equalsIgnoreCase(LOCALHOST);
    IOException failure = withoutHookFrames(needsNoLookUp ? new ConnectException("Failed to connect to /" + host) : unknownHost(host));
    if (!unanswered.gap().isEmpty()) {
      Gaps.note(new Gap(Gaps.Kind.NETWORK, host, unanswered.gap()), failure);
    }
    return failure;
  }

  /** Called for each SocketException and UnknownHostException as it is made. */
  static void onException(Exception failure) {
    if (failure instanceof UnknownHostException && isLookUp(failure)) {
      enforcePolicies();
    }
    if (IS_AVAILABLE || Traffic.fault() == Fault.OFFLINE) {
      return;
    }
    List<StackTraceElement> frames = Arrays.asList(failure.getStackTrace());
    if (frames.isEmpty()) {
      return;
    }
    StackTraceElement thrower = frames.get(0);
    if (failure instanceof UnknownHostException) {
      if (isLookUp(failure)) {
        // The resolver's reason may follow the name.
        note(String.valueOf(failure.getMessage()).split(": ")[0], failure);
      }
    } else if (thrower.isNativeMethod() && frames.stream().anyMatch(Network::sendsDatagram)) {
      Gaps.note(new Gap(Gaps.Kind.UDP, "UDP", "there is no network for UDP packets"), failure);
    } else if (thrower.getClassName().equals("sun.nio.ch.Net") && CONNECTING_TO.get() != null) {
      if (thrower.getMethodName().startsWith("connect") || thrower.getMethodName().startsWith("pollConnect")) {
        note(CONNECTING_TO.get().getHostAddress(), failure);
      }
    }
  }

  private static boolean sendsDatagram(StackTraceElement frame) {
    return frame.getClassName().equals("sun.nio.ch.DatagramChannelImpl") && DATAGRAM_METHODS.contains(frame.getMethodName());
  }

  /** With Android's message. */
  private static UnknownHostException unknownHost(String host) {
    return new UnknownHostException("Unable to resolve host \"" + host + "\": No address associated with hostname");
  }

  private static <T extends IOException> T withoutHookFrames(T failure) {
    failure.setStackTrace(Arrays.stream(failure.getStackTrace()).dropWhile(Network::isHookFrame).toArray(StackTraceElement[]::new));
    return failure;
  }

  private static boolean isHookFrame(StackTraceElement frame) {
    return frame.getClassName().startsWith(Network.class.getPackageName()) || frame.getClassName().replace('.', '/').equals(HookBridge.NAME);
  }

  private static boolean isLookUp(Exception failure) {
    StackTraceElement[] frames = failure.getStackTrace();
    boolean isOwnName = Arrays.stream(frames).anyMatch(frame -> frame.getMethodName().equals("getLocalHost"));
    return frames.length > 0 && frames[0].getClassName().startsWith("java.net.Inet") && !isOwnName;
  }

  /** Throws NetworkOnMainThreadException, unless the app has changed StrictMode's policy, or if the app may not use a network. */
  private static void enforcePolicies() {
    BlockGuard.getThreadPolicy().onNetwork();
    Application app = ActivityThread.currentApplication();
    if (Threads.isAppThread() && app != null && app.checkSelfPermission(android.Manifest.permission.INTERNET) != PackageManager.PERMISSION_GRANTED) {
      throw Traces.asFromAndroid(new SecurityException("Permission denied (missing INTERNET permission?)"));
    }
  }

  private static void note(String host, Exception failure) {
    Events.request(null, host, 0);
    Gaps.note(new Gap(Gaps.Kind.NETWORK, host, "there is no network to reach " + host), failure);
  }
}
