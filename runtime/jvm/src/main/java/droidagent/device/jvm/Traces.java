package droidagent.device.jvm;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stack traces as a phone would print them, without the marks of instrumentation. */
public final class Traces {
  private static final String RENAMED = "$$robo$$";

  private static final List<String> TAKEN_OVER =
      List.of(
          "droidagent.device.jdk.",
          "droidagent.device.clock.",
          "droidagent.device.patches.TimePatches",
          "droidagent.device.process.AppCalls",
          "droidagent.device.process.ThreadCalls",
          "java.util.concurrent.locks.DeviceHooks");

  private static final List<String> LEFT_OUT = List.of("droidagent.device.regex.IcuPatterns", "droidagent.device.jdk.SharedThreads");

  /** The JDK's class for each method that the device replaces. */
  private static final Map<String, String> REPLACED =
      Map.of("sleep", "java.lang.Thread", "waitOn", "java.lang.Object", "exit", "java.lang.System", "halt", "java.lang.Runtime");

  /** The line number that marks a native method. */
  private static final int NATIVE_LINE = -2;

  private Traces() {}

  public static String format(Throwable failure) {
    List<Throwable> causes = causes(failure);
    List<StackTraceElement[]> originals = causes.stream().map(Throwable::getStackTrace).toList();
    for (Throwable link : causes) {
      link.setStackTrace(clean(link.getStackTrace()));
    }
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    // The app may log an exception and then throw it, and the original frames say whose code they are.
    for (int i = 0; i < causes.size(); i++) {
      causes.get(i).setStackTrace(originals.get(i));
    }
    return text.toString();
  }

  /** A thread's stack, with a line break before each frame. */
  public static String format(StackTraceElement[] stack) {
    StringBuilder text = new StringBuilder();
    for (StackTraceElement frame : clean(asOnPhone(stack))) {
      text.append("\n\tat ").append(frame);
    }
    return text.toString();
  }

  /** Ends the stack where the device took over a wait or an exit, with the method that the app called. */
  private static StackTraceElement[] asOnPhone(StackTraceElement[] stack) {
    List<StackTraceElement> frames = new ArrayList<>();
    boolean reachedApp = false;
    for (StackTraceElement frame : stack) {
      reachedApp |= Stacks.isApp(frame);
      if (reachedApp || !Stacks.isIn(frame, TAKEN_OVER)) {
        frames.add(frame);
        continue;
      }
      frames.clear();
      String replaced = REPLACED.get(frame.getMethodName());
      if (replaced != null) {
        frames.add(new StackTraceElement(replaced, frame.getMethodName().replace("waitOn", "wait"), null, NATIVE_LINE));
      }
    }
    return frames.toArray(new StackTraceElement[0]);
  }

  /** The failure and its causes, outermost first. */
  public static List<Throwable> causes(Throwable failure) {
    List<Throwable> chain = new ArrayList<>();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable link = failure; link != null && seen.add(link); link = link.getCause()) {
      chain.add(link);
    }
    return chain;
  }

  private static StackTraceElement[] clean(StackTraceElement[] stack) {
    StackTraceElement[] frames = Stacks.asOnArt(stack);
    List<StackTraceElement> kept = new ArrayList<>();
    for (int i = 0; i < frames.length; i++) {
      StackTraceElement frame = frames[i];
      String method = frame.getMethodName();
      if (method.startsWith(RENAMED)) {
        method = method.substring(method.indexOf('$', RENAMED.length()) + 1).replace("__constructor__", "<init>");
        // The next frame is the wrapper that kept the method's name.
        if (i + 1 < frames.length && frames[i + 1].getMethodName().equals(method)) {
          i++;
        }
      }
      if (!Stacks.isIn(frame, LEFT_OUT)) {
        kept.add(new StackTraceElement(frame.getClassName(), method, frame.getFileName(), frame.getLineNumber()));
      }
    }
    return kept.toArray(new StackTraceElement[0]);
  }

  /** For an exception that Android would throw too. Without the device's frames, it starts at the call into the system. */
  public static <T extends Throwable> T asFromAndroid(T failure) {
    StackTraceElement[] stack = failure.getStackTrace();
    failure.setStackTrace(Arrays.stream(stack).dropWhile(Stacks::isOfDeviceOrJdk).toArray(StackTraceElement[]::new));
    return failure;
  }
}
