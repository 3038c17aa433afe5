package droidagent.device.process.classes;

import dalvik.system.PathClassLoader;
import droidagent.device.core.Storage;
import droidagent.device.jvm.Reflect;
import droidagent.device.jvm.Stacks;
import droidagent.device.process.ProcessEnded;
import droidagent.device.process.classes.GuardSites.Kind;
import droidagent.device.process.classes.GuardSites.Place;
import droidagent.device.process.classes.GuardSites.Site;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.ResourceBundle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

/**
 * The app's classes. It sees Android and its part of the JDK, but none of the libraries that the device itself runs on. A loader
 * serves one process or, if it keeps its classes, one after another, each of which starts with new statics.
 */
public final class AppClassLoader extends PathClassLoader {
  /** As on a phone, these come from the platform even when the app carries a copy. */
  private static final List<String> PLATFORM =
      List.of(
          "android.", "com.android.i18n.",
          "com.android.internal.",
          "com.android.okhttp.", "com.google.android.collect.",
          "com.android.org.", "org.apache.harmony.",
          "dalvik.", "libcore.", "org.json.", "org.xmlpull.",
          "javax.microedition.khronos.", "droidagent.device.dex.", "droidagent.device.process.");

  /** Android's optional library, which an app's own copy overrides. */
  private static final List<String> LEGACY_HTTP =
      List.of("org.apache.http.", "org.apache.commons.logging.", "org.apache.commons.codec.");

  private static final ClassLoader DEVICE = AppClassLoader.class.getClassLoader();

  final AppCode code;
  private final URLClassLoader resources;
  private final boolean keepsClasses;
  private final Class<?> guards;
  private final Map<String, StaticsRewriter.Outline> outlines = new ConcurrentHashMap<>();
  private final Map<Class<?>, KeptClass> kept = new ConcurrentHashMap<>();

  /** {@code resources} finds the Java resources of the app's APKs, such as service files. */
  AppClassLoader(AppCode code, URLClassLoader resources, boolean keepsClasses) throws IOException {
    super(code.apks().stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)), getPlatformClassLoader());
    // Android's loaders take no name, and the app's frames are known by theirs.
    Reflect.setHidden(ClassLoader.class, this, "name", Stacks.APP_LOADER);
    this.resources = resources;
    this.code = code;
    this.keepsClasses = keepsClasses;
    try (InputStream template = Guards.class.getResourceAsStream("Guards.class")) {
      byte[] bytes = template.readAllBytes();
      guards = defineClass(Guards.class.getName(), bytes, 0, bytes.length);
    }
  }

  /** Whether the class of this internal name comes from the platform even if the app has a copy. */
  static boolean isInPlatform(String internalName) {
    String name = internalName.replace('/', '.');
    boolean isInJdk = AndroidLibrary.isInJdkPackage(name) && !AndroidLibrary.lacks(name);
    return (isInJdk || PLATFORM.stream().anyMatch(name::startsWith)) && DEVICE.getResource(internalName + ".class") != null;
  }

  /** Call only while no thread is in the code of this loader's classes. */
  public void beginProcess() {
    kept.values().forEach(KeptClass::reset);
    ResourceBundle.clearCache(this);
    Reflect.call(guards, "beginProcess", (IntPredicate) this::onFirstPass, code.sites.count());
  }

  /** From now on, a thread in the app's code throws {@link ProcessEnded}. */
  public void endProcess() {
    Reflect.call(guards, "endProcess", code.sites.count());
  }

  AppCode code() {
    return code;
  }

  /** Null for a class that was made at run time. */
  AppCode.ClassFile classFileOf(Class<?> type) {
    return code.classFile(type.getName().replace('.', '/'), keepsClasses);
  }

  /** Null unless the class is kept. One that is made at run time, such as a proxy's, is not. */
  KeptClass kept(Class<?> type) {
    StaticsRewriter.Outline outline = outlines.get(type.getName());
    return outline == null ? null : kept.computeIfAbsent(type, absent -> new KeptClass(type, outline));
  }

  @Override
  public String findLibrary(String name) {
    File library = new File(Storage.nativeLibraries(code.apks().get(0)), "lib" + name + ".so");
    return library.exists() ? library.getPath() : null;
  }

  @Override
  protected URL findResource(String name) {
    return resources.findResource(name);
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    try {
      return resources.findResources(name);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
    if (!AndroidLibrary.lacks(name)) {
      return super.loadClass(name, resolves);
    }
    Class<?> loaded = findLoadedClass(name);
    if (loaded == null && name.startsWith("java.")) {
      throw new ClassNotFoundException(name);
    }
    return loaded != null ? loaded : defineAppClass(name);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    boolean platformFirst = PLATFORM.stream().anyMatch(name::startsWith);
    try {
      return platformFirst ? DEVICE.loadClass(name) : defineAppClass(name);
    } catch (ClassNotFoundException absent) {
      if (platformFirst) {
        return defineAppClass(name);
      }
      if (LEGACY_HTTP.stream().anyMatch(name::startsWith)) {
        return DEVICE.loadClass(name);
      }
      throw absent;
    }
  }

  private Class<?> defineAppClass(String name) throws ClassNotFoundException {
    AppCode.ClassFile file = code.classFile(name.replace('.', '/'), keepsClasses);
    if (file == null) {
      throw new ClassNotFoundException(name);
    }
    if (keepsClasses) {
      outlines.put(name, file.outline());
    }
    try {
      return defineClass(name, file.bytes(), 0, file.bytes().length);
    } catch (NoClassDefFoundError missingSupertype) {
      // As on Android, where libraries catch only this to learn whether an optional class can be used.
      throw new ClassNotFoundException(name, missingSupertype);
    }
  }

  /** Returns whether the process has nothing more to do at this site. */
  private boolean onFirstPass(int number) {
    Site site = code.sites.get(number);
    Place place = site.place;
    if (!site.hasBeenPassed) {
      site.hasBeenPassed = true;
      MethodHits.add(place, code.ownCode);
    }
    if (!keepsClasses) {
      return true;
    }
    KeptClass type = site.type;
    if (type == null || !type.isLoadedBy(this)) {
      type = classToInitialize(place);
      site.type = type;
    }
    if (type != null && place.kind() == Kind.INSTANCE_METHOD) {
      type.initializeIfUntouched();
      return true;
    }
    return type == null || type.initialize();
  }

  private KeptClass classToInitialize(Place place) {
    KeptClass owner;
    try {
      owner = KeptClass.of(loadClass(place.owner().replace('/', '.')));
    } catch (ClassNotFoundException | LinkageError unusable) {
      // The instruction that the guard stands before throws the same, from the app's own frame.
      return null;
    }
    return owner != null && place.kind() == Kind.STATIC_FIELD ? owner.declaring(place.member()) : owner;
  }
}
