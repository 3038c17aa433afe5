package droidagent.tools;

import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Lets the device see what the app gets from hardware, services and other apps, which it only imitates. */
final class SystemCalls {
  private static final Pattern SYSTEM_CLASS =
      Pattern.compile(
          "android/(?:(?:accounts|appwidget|bluetooth|hardware|location|media|net/wifi|nfc|speech|telecom|telephony)/.*"
              + "|(?:app|content/pm|net|os)/(?!Fragment|Loader|LocalActivity).*Manager)");

  private static final int MAX_INSTRUCTIONS_TO_CAST = 6;

  private SystemCalls() {}

  static void watch(InsnList code, MethodInsnNode call) {
    Type result = Type.getReturnType(call.desc);
    String type = call.name.equals("getSystemService") ? castAfter(call) : null;
    // A null of a common type, such as a string, says too little about a later crash.
    if (SYSTEM_CLASS.matcher(call.owner).matches() && result.getSort() == Type.OBJECT && result.getClassName().startsWith("android.")) {
      type = result.getClassName();
    }
    if (type != null && result.getSort() == Type.OBJECT) {
      InsnList note = new InsnList();
      note.add(new InsnNode(DUP));
      note.add(new LdcInsnNode(type));
      note.add(new LdcInsnNode(call.owner.substring(call.owner.lastIndexOf('/') + 1) + "." + call.name));
      String descriptor = "(Ljava/lang/Object;Ljava/lang/String;Ljava/lang/String;)V";
      note.add(new MethodInsnNode(INVOKESTATIC, "droidagent/device/process/SystemNulls", "saw", descriptor, false));
      code.insert(call, note);
    }
  }

  private static String castAfter(MethodInsnNode call) {
    AbstractInsnNode next = call.getNext();
    for (int passed = 0; next != null && passed < MAX_INSTRUCTIONS_TO_CAST; passed++, next = next.getNext()) {
      if (next instanceof TypeInsnNode cast && cast.getOpcode() == CHECKCAST) {
        return cast.desc.replace('/', '.');
      }
    }
    return null;
  }
}
