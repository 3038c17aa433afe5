package droidagent.tools;

import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.d2j.node.insn.ConstStmtNode;
import com.googlecode.d2j.node.insn.DexStmtNode;
import com.googlecode.d2j.node.insn.PackedSwitchStmtNode;
import com.googlecode.d2j.node.insn.SparseSwitchStmtNode;
import com.googlecode.d2j.node.insn.Stmt2R1NNode;
import com.googlecode.d2j.node.insn.TypeStmtNode;
import droidagent.device.dex.DexFiles;
import droidagent.device.dex.Member;
import droidagent.device.dex.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a method does, without what a compiler changes by itself: registers, resource ids and made-up names. */
final class Fingerprints {
  private static final int APP_RESOURCES = 0x7f;
  private static final int MAX_OBFUSCATED_NAME = 3;
  private static final Pattern MADE_UP = Pattern.compile("\\$\\$.*|\\$r8\\$.*|\\d+");
  private static final Pattern CLASS = Pattern.compile("L([^;]+);");

  private final DexFiles dex;

  Fingerprints(DexFiles dex) {
    this.dex = dex;
  }

  /** A class's or a member's name, or nothing if R8 chose it. */
  static String stable(String name) {
    String last = name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('$')) + 1);
    boolean isObfuscated = last.length() <= MAX_OBFUSCATED_NAME && !last.matches("\\d*|run|get|set|add|put");
    return isObfuscated ? "" : MADE_UP.matcher(name).replaceAll("");
  }

  /** The ids of the app's resources that the statement loads or switches on. */
  static int[] resourcesIn(DexStmtNode statement) {
    IntStream numbers = IntStream.empty();
    if (statement instanceof ConstStmtNode constant && constant.value instanceof Integer number) {
      numbers = IntStream.of(number);
    } else if (statement instanceof SparseSwitchStmtNode sparse) {
      numbers = IntStream.of(sparse.cases);
    } else if (statement instanceof PackedSwitchStmtNode packed) {
      numbers = IntStream.range(0, packed.labels.length).map(index -> packed.firstCase + index);
    }
    return numbers.filter(number -> number >>> 24 == APP_RESOURCES).toArray();
  }

  int of(DexMethodNode method) {
    List<String> parts = new ArrayList<>(List.of(type(DexFiles.internalName(method.method.getOwner())), stable(method.method.getName())));
    for (DexStmtNode statement : Nodes.statements(method)) {
      if (statement.op != null && !statement.op.displayName.startsWith("move")) {
        // The forms of an instruction differ only in how they name registers.
        parts.add(statement.op.displayName.split("/")[0] + operand(statement));
      }
    }
    return parts.hashCode();
  }

  private String operand(DexStmtNode statement) {
    Member member = Member.usedBy(statement);
    if (member != null && dex.has(member.owner())) {
      return type(member.owner()) + stable(member.nameAndType().split("[(\\[]|L\\w+[/;]")[0]);
    }
    if (statement instanceof ConstStmtNode constant && resourcesIn(statement).length == 0) {
      return types(String.valueOf(constant.value));
    }
    if (statement instanceof Stmt2R1NNode literal) {
      return String.valueOf(literal.content);
    }
    if (statement instanceof TypeStmtNode typed) {
      return types(typed.type);
    }
    return member == null ? "" : types(member.toString());
  }

  private String types(String descriptors) {
    return CLASS.matcher(descriptors).replaceAll(found -> String.valueOf(type(found.group(1)).hashCode()));
  }

  private String type(String name) {
    return dex.has(name) ? stable(name) : name;
  }
}
