package droidagent.device.process;

import android.os.Process;
import android.util.Log;
import droidagent.device.Gaps;
import droidagent.device.Logcat;
import droidagent.device.StandIns;
import droidagent.device.Traces;
import java.lang.reflect.Modifier;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.security.NoSuchAlgorithmException;
import java.security.NoSuchProviderException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Logs an uncaught exception as what it is: the app's crash, or a gap in the device. */
final class Failures {
  private static final List<String> DEVICE_PACKAGES = List.of("org.robolectric.", "droidagent.device.", "droidagent.helper.");

  private static final Pattern PLATFORM_CLASS =
      Pattern.compile("(android(?!\\.support|\\.arch)|com\\.android|com\\.google\\.android\\.maps|dalvik|javax?|libcore|org\\.apache|sun)\\.");

  private static final Pattern SYSTEM_CLIENT =
      Pattern.compile("android\\.(app\\.SystemServiceRegistry|(bluetooth|hardware|location|media|net\\.wifi|nfc|telecom|telephony)\\.)");

  /** In the JVM's message for a NullPointerException. */
  private static final Pattern NULL_FROM_CALL = Pattern.compile("the return value of \"([\\w.$]+)\\(");

  private Failures() {}

  static boolean comesFromEndedProcess(Throwable failure) {
    return Traces.causes(failure).stream().anyMatch(ProcessEnded.class::isInstance);
  }

  static void log(String packageName, Thread thread, Throwable failure) {
    List<Throwable> causes = Traces.causes(failure);
    Throwable root = causes.get(causes.size() - 1);
    String gap = gap(root);
    if (gap != null) {
      Gaps.fatal(gap + ": " + root, failure);
    } else {
      suspicion(root).ifPresent(Gaps::note);
      String header = "FATAL EXCEPTION: " + thread.getName() + "\nProcess: " + packageName + ", PID: " + Process.myPid();
      Logcat.write(Log.ERROR, "AndroidRuntime", header + "\n" + Traces.format(failure));
    }
  }

  /** Why the exception is the device's fault, or null if nothing says so. */
  private static String gap(Throwable root) {
    if (root instanceof UnsatisfiedLinkError) {
      return "native code cannot run";
    }
    if (root instanceof ClassNotFoundException) {
      // A class that is in neither the platform nor the APK is missing on a phone too.
      return PLATFORM_CLASS.matcher(String.valueOf(root.getMessage())).lookingAt() ? "a platform class is missing" : null;
    }
    if (root instanceof LinkageError) {
      return "code is missing or did not convert";
    }
    if (root instanceof NoSuchProviderException || root instanceof NoSuchAlgorithmException) {
      return "Android's key store and ciphers are missing";
    }
    if (root instanceof NullPointerException && StandIns.recentMissingNative() != null) {
      return StandIns.recentMissingNative() + " has no native code";
    }
    Matcher nullSource = NULL_FROM_CALL.matcher(root instanceof NullPointerException ? "" + root.getMessage() : "");
    if (nullSource.find() && StandIns.includes(nullSource.group(1))) {
      return "a stand-in for Android gave nothing";
    }
    if (root instanceof OutOfMemoryError) {
      return "the device ran out of memory";
    }
    if (root instanceof UnknownHostException || root instanceof SocketException) {
      return "the network could not be reached";
    }
    return isThrownByDevice(root) ? "the device's stand-in for Android failed" : null;
  }

  /** A gap that may be behind the exception. It is still logged as a crash, for a phone to confirm. */
  private static Optional<String> suspicion(Throwable root) {
    // A result's data may be null on any device.
    boolean isInResult = Arrays.stream(root.getStackTrace()).anyMatch(frame -> frame.getMethodName().equals("deliverResults"));
    if (root instanceof NullPointerException failure && !isInResult && SystemNulls.behind(failure) != null) {
      return Optional.of(SystemNulls.behind(failure) + " has nothing to give here");
    }
    if ((root instanceof NullPointerException || root instanceof UnsupportedOperationException) && isThrownBySystemClient(root)) {
      return Optional.of("a system service is missing");
    }
    boolean isJdkOnly = root.getClass().getName().startsWith("java.") && !Modifier.isPublic(root.getClass().getModifiers());
    return isJdkOnly ? Optional.of("the JDK refuses some things that Android's own library allows") : Optional.empty();
  }

  /** By the framework's side of a service, and not by the app's code that it calls back. */
  private static boolean isThrownBySystemClient(Throwable root) {
    return Arrays.stream(root.getStackTrace())
        .map(StackTraceElement::getClassName)
        .takeWhile(type -> PLATFORM_CLASS.matcher(type).lookingAt())
        .anyMatch(type -> SYSTEM_CLIENT.matcher(type).lookingAt());
  }

  private static boolean isThrownByDevice(Throwable root) {
    for (StackTraceElement frame : root.getStackTrace()) {
      String type = frame.getClassName();
      boolean relays = type.startsWith("java.") || type.startsWith("jdk.") || type.startsWith("sun.");
      if (!relays && !isFaithful(type)) {
        return DEVICE_PACKAGES.stream().anyMatch(type::startsWith);
      }
    }
    return false;
  }

  /** These only pass on what Android's native code, or the JDK, throws on a phone too. */
  private static boolean isFaithful(String type) {
    return type.startsWith("org.robolectric.nativeruntime.")
        || type.startsWith("org.robolectric.shadows.ShadowNative")
        || type.startsWith("org.robolectric.util.")
        || type.startsWith("com.google.common.base.")
        || type.startsWith("droidagent.device.time.")
        || type.equals(AppCalls.class.getName());
  }
}
