package droidagent.device;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The framework methods that run a shadow, or nothing, where a phone runs the real thing. */
public final class StandIns {
  private static final Set<String> LINKED = ConcurrentHashMap.newKeySet();

  private StandIns() {}

  /** Whether {@code class.method} has been called and is a stand-in. */
  public static boolean includes(String method) {
    return LINKED.contains(method);
  }

  static void register(Class<?> owner, String method) {
    LINKED.add(owner.getName() + "." + method);
  }

  /** A shadow refuses a query that it does not model, where an empty answer lets the app go on. */
  static MethodHandle answeringEmptyIfUnsupported(MethodHandle shadow, Class<?> owner, String method)
      throws ReflectiveOperationException {
    if (shadow.type().returnType() != List.class) {
      return shadow;
    }
    MethodType fallback = MethodType.methodType(List.class, String.class, UnsupportedOperationException.class);
    MethodHandle empty = MethodHandles.lookup().findStatic(StandIns.class, "emptyAnswer", fallback);
    return MethodHandles.catchException(
        shadow, UnsupportedOperationException.class, empty.bindTo(owner.getSimpleName() + "." + method));
  }

  private static List<Object> emptyAnswer(String method, UnsupportedOperationException refusal) {
    Gaps.note(method + " finds nothing here");
    return new ArrayList<>();
  }
}
