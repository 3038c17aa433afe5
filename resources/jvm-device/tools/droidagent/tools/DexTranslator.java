package droidagent.tools;

import com.googlecode.d2j.dex.Dex2Asm;
import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.node.DexMethodNode;
import com.googlecode.dex2jar.ir.IrMethod;
import com.googlecode.dex2jar.ir.expr.BinopExpr;
import com.googlecode.dex2jar.ir.expr.Constant;
import com.googlecode.dex2jar.ir.expr.Exprs;
import com.googlecode.dex2jar.ir.expr.Value.VT;
import com.googlecode.dex2jar.ir.stmt.Stmt;
import com.googlecode.dex2jar.ir.ts.Transformer;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** dex2jar's translation, set up to give classes that run rather than classes that decompile well. */
final class DexTranslator extends Dex2Asm {
  private static final Map<VT, VT> MIRRORED = Map.of(VT.LT, VT.GT, VT.GT, VT.LT, VT.LE, VT.GE, VT.GE, VT.LE);

  private final DexFileNode dex;
  private final Map<String, Clz> nesting;

  DexTranslator(DexFileNode dex) {
    this.dex = dex;
    this.nesting = collectClzInfo(dex);
  }

  ClassNode translate(DexClassNode type) {
    ClassNode translated = new ClassNode();
    convertClass(dex, type, name -> translated, nesting);
    translated.sourceFile = type.source;
    return translated;
  }

  @Override
  public void convertCode(DexMethodNode method, MethodVisitor out, ClzCtx context) {
    MethodNode code = new MethodNode(method.access, method.method.getName(), method.method.getDesc(), null, null);
    try {
      super.convertCode(method, code, context);
    } catch (RuntimeException | StackOverflowError failure) {
      AppRewriter.replaceWithFailure(code, method.method.toString());
    }
    code.tryCatchBlocks.forEach(block -> block.accept(out));
    code.instructions.accept(out);
  }

  @Override
  public void optimize(IrMethod method) {
    T_CLEAN_LABEL.transform(method);
    simplify(method);
    T_ZERO.transform(method);
    if (T_NPE.transformReportChanged(method)) {
      simplify(method);
    }
    // No pass joins an allocation to its constructor call. R8 inlines constructors, which leaves
    // `new Sub` followed by `Super.<init>`, and joining those would allocate a Super. Apart they
    // run as written, since the device does not verify bytecode.
    for (Transformer pass : List.of(T_FILL_ARRAY, T_AGG, T_VOID_INVOKE)) {
      pass.transform(method);
    }
    simplify(method);
    putConstantsOnTheRight(method);
    for (Transformer pass : List.of(T_TYPE, T_UNSSA, T_IR_2_J_REG_ASSIGN, T_TRIM_EX)) {
      pass.transform(method);
    }
  }

  /** dex2jar writes {@code 0 < x} as {@code x < 0}, so it is given {@code x > 0}. */
  private static void putConstantsOnTheRight(IrMethod method) {
    for (Stmt statement : method.stmts) {
      if (statement.st == Stmt.ST.IF
          && statement.getOp() instanceof BinopExpr test
          && test.op1.vt == VT.CONSTANT
          && MIRRORED.containsKey(test.vt)) {
        // Two constants swapped would meet the same fault, so their test is settled as 0 or 1 against 0.
        statement.setOp(
            test.op2 instanceof Constant right
                ? new BinopExpr(VT.NE, Exprs.nInt(holds(test.vt, (Constant) test.op1, right) ? 1 : 0), Exprs.nInt(0), test.type)
                : new BinopExpr(MIRRORED.get(test.vt), test.op2, test.op1, test.type));
      }
    }
  }

  private static boolean holds(VT comparison, Constant left, Constant right) {
    int order = Integer.compare(((Number) left.value).intValue(), ((Number) right.value).intValue());
    return order == 0 ? comparison == VT.LE || comparison == VT.GE : order < 0 == (comparison == VT.LT || comparison == VT.LE);
  }

  private static void simplify(IrMethod method) {
    T_DEAD_CODE.transform(method);
    T_REMOVE_LOCAL.transform(method);
    T_REMOVE_CONST.transform(method);
  }
}
