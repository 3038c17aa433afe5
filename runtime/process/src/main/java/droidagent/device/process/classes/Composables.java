package droidagent.device.process.classes;

import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import droidagent.device.jvm.ProcessLocal;
import droidagent.device.jvm.Reflect;
import java.lang.StackWalker.StackFrame;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Which line of the app composed each of Compose's nodes, in a build where R8 has not renamed Compose. */
public final class Composables {
  /** {@code composable} is null and {@code line} 0 where the build does not tell. */
  public record Source(String composable, String file, int line) {}

  /** With {@code isInlined}, the frame itself asked for the node, which only code inlined from Compose does. */
  private record Call(StackTraceElement frame, boolean isInlined) {}

  private record Composed(WeakReference<Object> node, Call call) {}

  private static final String FUNCTION = "kotlin/jvm/functions/Function0";
  private static final String LAYOUT_NODE = "androidx.compose.ui.node.LayoutNode";
  private static final int MAX_FRAMES = 150;

  /** Kotlin names a lambda's class or method after the function that it is in, and a composable has a capital. */
  private static final Pattern NAME = Pattern.compile("(?:^|\\$)([A-Z]\\w*)");

  private static final ProcessLocal<Queue<Composed>> NODES = new ProcessLocal<>(ConcurrentLinkedQueue::new);

  private Composables() {}

  /** Before a call that gives Compose a node's factory, puts {@link #traced} in the factory's place. */
  static void before(MethodVisitor code, String owner, String name, String descriptor) {
    if (name.equals("createNode") && owner.equals("androidx/compose/runtime/Composer") && descriptor.equals("(L" + FUNCTION + ";)V")) {
      code.visitMethodInsn(INVOKESTATIC, Type.getInternalName(Composables.class), "traced", "(Ljava/lang/Object;)Ljava/lang/Object;", false);
      code.visitTypeInsn(CHECKCAST, FUNCTION);
    }
  }

  /** Compose makes the node only after the composable has returned, so the stack is read now. */
  public static Object traced(Object factory) throws ClassNotFoundException {
    if (!(factory.getClass().getClassLoader() instanceof AppClassLoader loader)) {
      return factory;
    }
    Call call = StackWalker.getInstance().walk(frames -> ownCall(frames.skip(1).limit(MAX_FRAMES).iterator(), loader.code));
    if (call == null) {
      return factory;
    }
    Class<?>[] function = {loader.loadClass(FUNCTION.replace('/', '.'))};
    return Proxy.newProxyInstance(
        loader,
        function,
        (proxy, method, arguments) -> {
          Object result = method.invoke(factory, arguments);
          if (result != null && result.getClass().getName().equals(LAYOUT_NODE)) {
            NODES.get().add(new Composed(new WeakReference<>(result), call));
          }
          return result;
        });
  }

  /** By the ids that the nodes have now, which are their virtual views' ids. A lazy list gives a node a new one as it reuses it. */
  public static Map<Integer, Source> sources(AppCode code) {
    Map<Integer, Source> sources = new HashMap<>();
    Map<Call, Source> byCall = new HashMap<>();
    for (Iterator<Composed> all = NODES.get().iterator(); all.hasNext(); ) {
      Composed composed = all.next();
      Object node = composed.node().get();
      Integer id = node == null ? null : idOf(node);
      if (id == null) {
        all.remove();
      } else {
        sources.put(id, byCall.computeIfAbsent(composed.call(), call -> sourceOf(call, code)));
      }
    }
    return sources;
  }

  /** Null before Compose 1.3, whose nodes have none. */
  private static Integer idOf(Object node) {
    try {
      return Reflect.get(node, "semanticsId");
    } catch (LinkageError missing) {
      return null;
    }
  }

  /** Null for a node that a library composes by itself. */
  private static Call ownCall(Iterator<StackFrame> frames, AppCode code) {
    for (boolean isFirst = true; frames.hasNext(); isFirst = false) {
      StackFrame frame = frames.next();
      String name = frame.getClassName();
      if (name.equals("androidx.compose.runtime.Recomposer")) {
        break;
      }
      if (!name.startsWith("androidx.") && code.mayBeOwn(name.replace('.', '/')) && String.valueOf(frame.getFileName()).endsWith(".kt")) {
        return new Call(frame.toStackTraceElement(), isFirst);
      }
    }
    return null;
  }

  private static Source sourceOf(Call call, AppCode code) {
    StackTraceElement frame = call.frame();
    String owner = frame.getClassName();
    Matcher name = NAME.matcher(frame.getMethodName() + owner.substring(owner.contains("$") ? owner.indexOf('$') : owner.length()));
    String composable = name.find() && !name.group(1).endsWith("Kt") ? name.group(1) : null;
    SourceMap map = code.sourceMapOf(owner.replace('.', '/'));
    if (map != null) {
      SourceMap.Position position = map.positionOf(frame.getLineNumber(), code::mayBeOwn);
      return position == null ? null : new Source(composable, position.file(), position.line());
    }
    // With no map, inlined code has lines that are not in the file, and a class copied from a library that library's file.
    return owner.contains("$$inlined") ? null : new Source(composable, frame.getFileName(), call.isInlined() ? 0 : Math.max(frame.getLineNumber(), 0));
  }
}
