package droidagent.device.process.classes;

import droidagent.device.dex.DexFiles;
import droidagent.device.jni.Owner.Declaration;
import droidagent.device.jvm.Stacks;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;

/** The app's classes. Each is converted when it is first loaded, and kept for the app's later loaders. */
public final class AppCode {
  /** {@code outline} is null unless the class is to outlast a process. */
  record ClassFile(byte[] bytes, StaticsRewriter.Outline outline) {}

  final GuardSites sites = new GuardSites();
  final OwnCode ownCode;

  private final List<Path> apks;
  private final DexFiles dex;
  private final AppConverter converter;
  private final NativeMethods nativeMethods;
  private final boolean hasJacocoProbes = Boolean.getBoolean("droidagent.jacoco");
  private final Map<String, ClassFile> forOneProcess = new ConcurrentHashMap<>();
  private final Map<String, ClassFile> forKeeping = new ConcurrentHashMap<>();
  private final Map<String, Optional<SourceMap>> sourceMaps = new ConcurrentHashMap<>();
  private final Set<String> loadedOnce = ConcurrentHashMap.newKeySet();
  private final AheadConverter ahead = new AheadConverter(this::convertAhead);

  /** {@code ownCodeList} is as {@link OwnCode} reads it. */
  public AppCode(List<Path> apks, Path ownCodeList) throws IOException {
    this.apks = apks;
    dex = AppConverter.readDex(apks);
    converter = new AppConverter(dex);
    nativeMethods = new NativeMethods(dex);
    ownCode = new OwnCode(ownCodeList, dex);
    // With one core it would only take time from the app.
    if (Runtime.getRuntime().availableProcessors() > 1) {
      ahead.start(System.getProperty("droidagent.launcher", "").replace('.', '/'));
    }
  }

  /** The base APK comes first. */
  public List<Path> apks() {
    return apks;
  }

  public List<UnguardedCalls.Call> unguardedCalls(int minSdk) {
    return UnguardedCalls.in(dex, ownCode, minSdk);
  }

  /** {@code member} is a method's name followed by its descriptor. */
  public Declaration declarationOf(Class<?> type, String member) {
    return nativeMethods.declarationOf(type.getName().replace('.', '/'), member);
  }

  /** By its internal name. */
  public boolean mayBeOwn(String name) {
    return ownCode.mayBeOwn(name);
  }

  /** Null for a class with no inlined code, and in a release build. */
  SourceMap sourceMapOf(String name) {
    return sourceMaps.computeIfAbsent(name, absent -> Optional.ofNullable(dex.sourceDebugExtension(name)).map(SourceMap::new)).orElse(null);
  }

  /** Null if the app has no class of this internal name. */
  ClassFile classFile(String name, boolean isKept) {
    if (!dex.has(name)) {
      return null;
    }
    ClassFile file = (isKept ? forKeeping : forOneProcess).computeIfAbsent(name, absent -> convert(name, isKept));
    if (isKept && loadedOnce.add(name)) {
      ahead.onLoad(file.bytes());
    }
    return file;
  }

  /** Whether a phone would throw this error too, since the APK lacks a method or field of one of its own classes. */
  public boolean isBehind(LinkageError error) {
    StackTraceElement[] stack = error.getStackTrace();
    boolean isAboutMember = error instanceof NoSuchMethodError || error instanceof NoSuchFieldError;
    return isAboutMember && stack.length > 0 && converter.usesMissingMember(Stacks.asOnArt(stack)[0]);
  }

  private byte[] convertAhead(String name) {
    boolean isNew = dex.has(name) && !forKeeping.containsKey(name);
    return isNew ? forKeeping.computeIfAbsent(name, absent -> convert(name, true)).bytes() : null;
  }

  private ClassFile convert(String name, boolean isKept) {
    Rewriters rewriters = new Rewriters(isKept);
    try {
      if (!hasJacocoProbes || !ownCode.isCounted(name)) {
        return rewriters.resultOf(converter.convert(name, rewriters::before).bytes());
      }
      // JaCoCo knows a class by its bytes, which the report makes again with no guards.
      ClassWriter writer = new ClassWriter(0);
      new ClassReader(JacocoProbes.add(converter.convert(name).bytes(), name)).accept(rewriters.before(writer), 0);
      return rewriters.resultOf(writer.toByteArray());
    } catch (RuntimeException invalid) {
      throw new ClassFormatError(name + " could not be converted from dex: " + invalid);
    }
  }

  AppConverter converterOf(DexFiles loaded) {
    return converter.with(loaded);
  }

  boolean isAppClass(String name) {
    return name != null && dex.has(name) && !AppClassLoader.isInPlatform(name);
  }

  /** The changes to one class. */
  private final class Rewriters {
    private final boolean isKept;
    private StaticsRewriter statics;

    Rewriters(boolean isKept) {
      this.isKept = isKept;
    }

    ClassVisitor before(ClassVisitor writer) {
      statics = isKept ? new StaticsRewriter(writer, sites, AppCode.this::isAppClass) : null;
      return new GuardInserter(isKept ? statics : writer, sites, isKept);
    }

    ClassFile resultOf(byte[] bytes) {
      return new ClassFile(bytes, isKept ? statics.outline() : null);
    }
  }
}
