package droidagent.device;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Stack traces as a phone would print them, without the marks of instrumentation. */
public final class Traces {
  private static final String RENAMED = "$$robo$$";

  private Traces() {}

  public static String format(Throwable failure) {
    for (Throwable link : causes(failure)) {
      link.setStackTrace(clean(link.getStackTrace()));
    }
    StringWriter text = new StringWriter();
    failure.printStackTrace(new PrintWriter(text));
    return text.toString();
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

  private static StackTraceElement[] clean(StackTraceElement[] frames) {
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
      if (!frame.getClassName().startsWith("jdk.internal.reflect.")) {
        kept.add(new StackTraceElement(frame.getClassName(), method, frame.getFileName(), frame.getLineNumber()));
      }
    }
    return kept.toArray(new StackTraceElement[0]);
  }
}
