package droidagent.device.process.classes;

import static org.objectweb.asm.Opcodes.ASM9;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import droidagent.device.dex.Hierarchy;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.MethodVisitor;

/** Fits the app's calls to a JVM that it shares with the device and its earlier processes. */
public final class CallRewriter extends MethodVisitor {
  public static final String APP_CALLS = "droidagent/device/process/AppCalls";
  static final String THREAD_CALLS = "droidagent/device/process/ThreadCalls";

  /** The most that a rewritten call puts on the stack. */
  private static final int EXTRA_STACK = 3;

  /** Calls that would act on the whole JVM, read real time or differ from Android's. AppCalls or ThreadCalls has a method for each. */
  private static final Set<String> REDIRECTED =
      Set.of(
          "java/lang/System.exit(I)V",
          "java/lang/Runtime.exit(I)V",
          "java/lang/Runtime.halt(I)V",
          "java/lang/System.gc()V",
          "java/lang/Runtime.gc()V",
          "java/lang/System.load(Ljava/lang/String;)V",
          "java/lang/System.loadLibrary(Ljava/lang/String;)V",
          "java/lang/Runtime.load(Ljava/lang/String;)V",
          "java/lang/Runtime.loadLibrary(Ljava/lang/String;)V",
          "java/lang/System.getenv(Ljava/lang/String;)Ljava/lang/String;",
          "java/lang/System.currentTimeMillis()J",
          "java/lang/System.nanoTime()J",
          "java/lang/System.identityHashCode(Ljava/lang/Object;)I",
          "java/lang/Thread.yield()V",
          "java/lang/Thread.sleep(J)V",
          "java/lang/Thread.sleep(JI)V",
          "java/util/concurrent/TimeUnit.sleep(J)V",
          "java/lang/Thread.setDefaultUncaughtExceptionHandler(Ljava/lang/Thread$UncaughtExceptionHandler;)V",
          "java/lang/Thread.getDefaultUncaughtExceptionHandler()Ljava/lang/Thread$UncaughtExceptionHandler;",
          "java/util/regex/Pattern.compile(Ljava/lang/String;)Ljava/util/regex/Pattern;",
          "java/util/regex/Pattern.compile(Ljava/lang/String;I)Ljava/util/regex/Pattern;",
          "java/util/regex/Pattern.matches(Ljava/lang/String;Ljava/lang/CharSequence;)Z",
          "java/lang/String.matches(Ljava/lang/String;)Z",
          "java/lang/String.replaceAll(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
          "java/lang/String.replaceFirst(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;",
          "java/lang/String.split(Ljava/lang/String;)[Ljava/lang/String;",
          "java/lang/String.split(Ljava/lang/String;I)[Ljava/lang/String;",
          "java/lang/String.getChars(II[CI)V",
          "java/lang/Math.abs(F)F",
          "java/lang/Math.abs(D)D",
          "sun/misc/Unsafe.getLong(Ljava/lang/Object;J)J");
  private static final Set<String> REDIRECTED_NAMES =
      REDIRECTED.stream().map(call -> call.substring(call.indexOf('.') + 1, call.indexOf('('))).collect(Collectors.toSet());

  private static final Set<String> MONITOR_CALLS = Set.of("wait()V", "wait(J)V", "wait(JI)V", "notify()V", "notifyAll()V");

  private final Hierarchy hierarchy;

  CallRewriter(MethodVisitor next, Hierarchy hierarchy) {
    super(ASM9, next);
    this.hierarchy = hierarchy;
  }

  public static boolean isMonitorCall(int opcode, String name, String descriptor) {
    return opcode != INVOKESTATIC && (name.equals("wait") || name.startsWith("notify")) && MONITOR_CALLS.contains(name + descriptor);
  }

  /** In place of {@code Object.wait}, {@code notify} or {@code notifyAll}. */
  public static void writeMonitorCall(MethodVisitor code, String name, String descriptor) {
    code.visitMethodInsn(INVOKESTATIC, THREAD_CALLS, name.equals("wait") ? "waitOn" : name, "(Ljava/lang/Object;" + descriptor.substring(1), false);
  }

  @Override
  public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
    if (owner.startsWith("droidagent/device/")) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    } else if (isMonitorCall(opcode, name, descriptor)) {
      writeMonitorCall(mv, name, descriptor);
    } else if (isRedirected(owner, name, descriptor)) {
      String receiver = opcode == INVOKESTATIC ? "" : owner.startsWith("sun/") ? "Ljava/lang/Object;" : "L" + owner + ";";
      callDevice(name, "(" + receiver + descriptor.substring(1));
    } else if (Backports.mayReplace(name) && opcode != INVOKESPECIAL) {
      if (!Backports.writeCall(mv, opcode == INVOKESTATIC, hierarchy.declaringClass(owner, name + descriptor), name, descriptor)) {
        call(opcode, owner, name, descriptor);
      }
    } else if (owner.startsWith("java/")) {
      call(opcode, owner, name, descriptor);
    } else {
      Composables.before(mv, owner, name, descriptor);
      SystemCalls.before(mv, owner, name, descriptor);
      call(opcode, owner, name, descriptor);
      SystemCalls.after(mv, owner, name, descriptor);
    }
  }

  @Override
  public void visitMaxs(int stack, int locals) {
    super.visitMaxs(stack + EXTRA_STACK, locals);
  }

  private boolean isRedirected(String owner, String name, String descriptor) {
    return REDIRECTED_NAMES.contains(name) && REDIRECTED.contains(hierarchy.declaringClass(owner, name + descriptor) + "." + name + descriptor);
  }

  private void call(int opcode, String owner, String name, String descriptor) {
    super.visitMethodInsn(opcode, owner, name, descriptor, opcode == INVOKEINTERFACE || (opcode != INVOKEVIRTUAL && hierarchy.isInterface(owner)));
  }

  private void callDevice(String name, String descriptor) {
    String owner = name.equals("yield") || name.equals("sleep") ? THREAD_CALLS : APP_CALLS;
    super.visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
  }
}
