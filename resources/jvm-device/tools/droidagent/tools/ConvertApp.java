package droidagent.tools;

import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.reader.DexFileReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** {@code ConvertApp OUT.jar APK...}: turns an app's dex code into classes for the JVM device. */
public final class ConvertApp {
  private ConvertApp() {}

  public static void main(String[] args) throws IOException {
    DexFileNode dex = new DexFileNode();
    for (int part = 1; part < args.length; part++) {
      read(args[part], dex);
    }
    Set<String> seen = new HashSet<>();
    dex.clzs.removeIf(type -> !seen.add(type.className));

    DexTranslator translator = new DexTranslator(dex);
    AppRewriter rewriter = new AppRewriter(new Hierarchy(dex));
    Map<String, byte[]> classes = new ConcurrentHashMap<>();
    dex.clzs.parallelStream().forEach(type -> convert(type, translator, rewriter, classes));
    Jars.write(Path.of(args[0]), classes);
  }

  private static void read(String path, DexFileNode dex) throws IOException {
    try (ZipFile apk = new ZipFile(path)) {
      // Android reads classes.dex, classes2.dex and so on, and stops at the first that is missing.
      ZipEntry entry = apk.getEntry("classes.dex");
      for (int next = 2; entry != null; entry = apk.getEntry("classes" + next++ + ".dex")) {
        new DexFileReader(Jars.read(apk, entry)).accept(dex, DexFileReader.IGNORE_READ_EXCEPTION);
      }
    }
  }

  /** A class that cannot be converted is left empty, so that using it is a device gap and not a missing class. */
  private static void convert(
      DexClassNode type, DexTranslator translator, AppRewriter rewriter, Map<String, byte[]> out) {
    String entry = Hierarchy.internalName(type.className) + ".class";
    try {
      out.put(entry, rewriter.rewrite(translator.translate(type)));
    } catch (RuntimeException | StackOverflowError failure) {
      out.put(entry, new byte[0]);
    }
  }
}
