package droidagent.device.dex;

import com.googlecode.d2j.node.DexClassNode;
import com.googlecode.d2j.node.DexFileNode;
import com.googlecode.d2j.reader.DexFileReader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The classes in an app's dex files. Each is parsed only when it is asked for. */
public final class DexFiles {
  public static final int EVERYTHING = 0;
  public static final int DECLARATIONS =
      DexFileReader.SKIP_CODE | DexFileReader.SKIP_ANNOTATION | DexFileReader.SKIP_FIELD_CONSTANT;

  private static final int CLASS_DEFS_OFFSET = 0x64;
  private static final int CLASS_DEF_BYTES = 32;
  private static final int ACCESS_FLAGS_OFFSET = 4;

  /** {@code index} counts within its file. */
  private record Entry(DexFileReader reader, int index, int access) {}

  private final NavigableMap<String, Entry> classes = new TreeMap<>();

  /** An earlier file's class wins over a later one's. Those that the platform has itself are left out. */
  public DexFiles(List<byte[]> files, Predicate<String> isInPlatform) {
    files.forEach(file -> add(file, isInPlatform));
  }

  /** The contents of a file named {@code *.dex}, or of the dex files in an archive such as an APK. */
  public static List<byte[]> filesIn(Path path) throws IOException {
    if (path.toString().endsWith(".dex")) {
      return List.of(Files.readAllBytes(path));
    }
    List<byte[]> files = new ArrayList<>();
    try (ZipFile archive = new ZipFile(path.toFile())) {
      // ART reads classes.dex, classes2.dex and so on, and stops at the first that is missing.
      ZipEntry entry = archive.getEntry("classes.dex");
      for (int next = 2; entry != null; entry = archive.getEntry("classes" + next++ + ".dex")) {
        try (InputStream dex = archive.getInputStream(entry)) {
          files.add(dex.readAllBytes());
        }
      }
    }
    return files;
  }

  public static String internalName(String descriptor) {
    return descriptor.charAt(0) == 'L' ? descriptor.substring(1, descriptor.length() - 1) : descriptor;
  }

  /** Internal names, such as {@code java/lang/Object}. */
  public Set<String> names() {
    return Collections.unmodifiableSet(classes.keySet());
  }

  public boolean has(String name) {
    return classes.containsKey(name);
  }

  /** {@code parts} is a combination of DexFileReader's flags. */
  public DexClassNode read(String name, int parts) {
    Entry entry = classes.get(name);
    DexFileNode file = new DexFileNode();
    synchronized (entry.reader()) {
      entry.reader().accept(file, entry.index(), parts);
    }
    return file.clzs.get(0);
  }

  /** Null if there is no such class, or it has none. */
  public String sourceDebugExtension(String name) {
    return has(name) && Annotations.system(read(name, DexFileReader.SKIP_CODE).anns, "SourceDebugExtension", "value") instanceof String text ? text : null;
  }

  int access(String name) {
    return classes.get(name).access();
  }

  /** False if these files have no such class. */
  boolean isPackagePrivate(String name) {
    Entry entry = classes.get(name);
    return entry != null && !Modifier.isPublic(entry.access());
  }

  Set<String> namesStartingWith(String prefix) {
    return classes.subMap(prefix, prefix + Character.MAX_VALUE).keySet();
  }

  private void add(byte[] dex, Predicate<String> isInPlatform) {
    DexFileReader reader = new DexFileReader(dex);
    ByteBuffer bytes = ByteBuffer.wrap(dex).order(ByteOrder.LITTLE_ENDIAN);
    int definitions = bytes.getInt(CLASS_DEFS_OFFSET);
    List<String> names = reader.getClassNames();
    for (int index = 0; index < names.size(); index++) {
      int access = bytes.getInt(definitions + index * CLASS_DEF_BYTES + ACCESS_FLAGS_OFFSET);
      String name = internalName(names.get(index));
      if (!isInPlatform.test(name)) {
        classes.putIfAbsent(name, new Entry(reader, index, access));
      }
    }
  }
}
