package droidagent.tools;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jacoco.core.instr.Instrumenter;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/**
 * {@code InstrumentApp OUT.jar COUNTED.jar CLASSES.jar PACKAGE...}: puts JaCoCo's probes into the
 * converted classes of these packages. COUNTED.jar gets them as JaCoCo saw them, to be analysed.
 */
public final class InstrumentApp {
  private static final Pattern GENERATED = Pattern.compile(".*/(R|R\\$\\w+|BuildConfig|Manifest(\\$\\w+)?)\\.class");
  private static final int PROBE_CALL_STACK = 4;

  private InstrumentApp() {}

  public static void main(String[] args) throws IOException {
    List<String> folders = List.of(args).subList(3, args.length).stream().map(name -> name.replace('.', '/') + "/").toList();
    Instrumenter instrumenter = new Instrumenter(InstrumentApp::callProbes);
    Map<String, byte[]> instrumented = new HashMap<>();
    Map<String, byte[]> counted = new HashMap<>();
    try (ZipFile classes = new ZipFile(args[2])) {
      for (ZipEntry entry : classes.stream().toList()) {
        String name = entry.getName();
        byte[] bytes = Jars.read(classes, entry);
        instrumented.put(name, bytes);
        if (bytes.length > 0 && folders.stream().anyMatch(name::startsWith) && !GENERATED.matcher(name).matches()) {
          try {
            // Converted code has no stack maps, and JaCoCo asks for none of a Java 5 class.
            byte[] plain = withoutOwnProbes(Jars.withVersion(bytes, Opcodes.V1_5));
            instrumented.put(name, Jars.withVersion(instrumenter.instrument(plain, name), Opcodes.V1_8));
            counted.put(name, plain);
          } catch (IOException tooLarge) {
            System.out.println("left out " + name);
          }
        }
      }
    }
    Jars.write(Path.of(args[0]), instrumented);
    Jars.write(Path.of(args[1]), counted);
  }

  private static int callProbes(long id, String name, int count, MethodVisitor code) {
    code.visitLdcInsn(id);
    code.visitLdcInsn(name);
    code.visitLdcInsn(count);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, "droidagent/device/process/Probes", "of", "(JLjava/lang/String;I)[Z", false);
    return PROBE_CALL_STACK;
  }

  /** A debug build may have been through JaCoCo already, which it refuses by these names. */
  private static byte[] withoutOwnProbes(byte[] bytes) {
    Remapper renamer =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            return name.equals("$jacocoInit") ? "$ownProbes" : name;
          }

          @Override
          public String mapFieldName(String owner, String name, String descriptor) {
            return name.equals("$jacocoData") ? "$ownProbes" : name;
          }
        };
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(bytes).accept(new ClassRemapper(writer, renamer), 0);
    return writer.toByteArray();
  }
}
