package droidagent.device.framework;

import android.os.Build;
import dalvik.system.CloseGuard;
import droidagent.device.jdk.SystemProperties;
import droidagent.device.jdk.UrlHandlers;
import droidagent.device.jvm.Reflect;
import droidagent.device.security.Providers;
import java.net.JarURLConnection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import libcore.content.type.MimeMap;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.Shadows;
import org.robolectric.android.AndroidSdkShadowMatcher;
import org.robolectric.annotation.GetInstallerPackageNameMode;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.LooperMode;
import org.robolectric.annotation.ResourcesMode;
import org.robolectric.annotation.SQLiteMode;
import org.robolectric.config.ConfigurationRegistry;
import org.robolectric.interceptors.AndroidInterceptors;
import org.robolectric.internal.bytecode.Interceptors;
import org.robolectric.internal.bytecode.InvokeDynamicSupport;
import org.robolectric.internal.bytecode.RobolectricInternals;
import org.robolectric.internal.bytecode.ShadowImpl;
import org.robolectric.internal.bytecode.ShadowMap;
import org.robolectric.internal.bytecode.ShadowWrangler;
import org.robolectric.nativeruntime.DefaultNativeRuntimeLoader;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowBuild;
import org.robolectric.shadows.ShadowSystemProperties;
import org.robolectric.shadows.ShadowTrace;
import org.robolectric.shadows.ShadowVMRuntime;
import org.robolectric.util.ReflectionHelpers;
import org.robolectric.util.TempDirectory;

/** Makes the framework's classes usable: Robolectric's shadows and native code, without its test runner. */
public final class FrameworkBoot {
  private static final int API = 36;
  private static final String ABI = "x86_64";
  private static final Set<String> ANDROID_MODULES = Set.of("java.base", "java.logging", "java.sql", "java.xml");

  private FrameworkBoot() {}

  public static void run() throws Exception {
    installShadows();
    JarURLConnection framework = (JarURLConnection) ClassLoader.getSystemResource("build.prop").openConnection();
    Path frameworkJar = Path.of(framework.getJarFileURL().toURI());
    RuntimeEnvironment.setAndroidFrameworkJarPath(frameworkJar);
    RuntimeEnvironment.setCompileTimeSystemResources(() -> frameworkJar);
    RuntimeEnvironment.setTempDirectory(new TempDirectory("shadows"));
    DefaultNativeRuntimeLoader.injectAndLoad();
    // As in an app's process on a phone. Otherwise each unclosed cursor logs a whole trace.
    CloseGuard.setEnabled(false);
    MimeMap.setDefaultSupplier(android.content.type.DefaultMimeMapFactory::create);
    Providers.install();
    UrlHandlers.install();
    System.setProperty("os.arch", ABI);
    System.setProperty("java.library.path", "/system/lib64");
    System.setProperty("javax.xml.parsers.DocumentBuilderFactory", "org.apache.harmony.xml.parsers.DocumentBuilderFactoryImpl");
    System.setProperty("javax.xml.parsers.SAXParserFactory", "org.apache.harmony.xml.parsers.SAXParserFactoryImpl");
    openJdkModules();
    // Compose draws in other ways, which this device does not support, where the fingerprint says "robolectric".
    ShadowBuild.setFingerprint("droidagent/jvm/jvm:16/BP2A/1:user/release-keys");
    ShadowBuild.setId("BP2A");
    ShadowBuild.setManufacturer("droidagent");
    ShadowBuild.setBrand("droidagent");
    ShadowBuild.setModel("JVM device");
    ShadowBuild.setDevice("jvm");
    ShadowBuild.setProduct("jvm");
    ShadowBuild.setHardware("jvm");
    ShadowBuild.setSupportedAbis(new String[] {ABI});
    ShadowBuild.setSupported64BitAbis(new String[] {ABI});
    ShadowBuild.setSupported32BitAbis(new String[0]);
    ReflectionHelpers.setStaticField(Build.class, "CPU_ABI", ABI);
    ShadowSystemProperties.override("ro.product.cpu.abi", ABI);
    ShadowSystemProperties.override("ro.product.cpu.abilist", ABI);
    ShadowVMRuntime.setIs64Bit(true);
    // A phone lets an app begin one section of a trace twice.
    ShadowTrace.doNotUseSetCrashOnIncorrectUsage(false);
    ShadowBuild.setType("user");
    ShadowBuild.setTags("release-keys");
    // Libraries such as Retrofit read this to decide whether callbacks go to the main thread.
    System.setProperty("java.vm.name", "Dalvik");
    System.setProperty("java.runtime.name", "Android Runtime");
    System.setProperty("java.vendor", "The Android Project");
    System.setProperty("java.vm.vendor", "The Android Project");
    System.setProperty("java.specification.name", "Dalvik Core Library");
    System.setProperty("java.specification.vendor", "The Android Project");
    System.setProperty("java.vm.specification.name", "Dalvik Virtual Machine Specification");
    System.setProperty("java.vm.specification.vendor", "The Android Project");
    // MultiDex installs nothing from version 2.1 on.
    System.setProperty("java.vm.version", "2.1.0");
    System.setProperty("java.version", "0");
    System.setProperty("java.runtime.version", "0.9");
    System.setProperty("java.specification.version", "0.9");
    System.setProperty("java.vm.specification.version", "0.9");
    System.setProperty("java.class.version", "50.0");
    System.setProperty("http.agent", "Dalvik/2.1.0 (Linux; U; Android 16)");
    SystemProperties.install();
  }

  /** Android has no modules, so apps reflect on any of its classes. */
  private static void openJdkModules() {
    for (Module module : ModuleLayer.boot().modules()) {
      if (ANDROID_MODULES.contains(module.getName())) {
        module.getPackages().forEach(name -> Reflect.call(module, "implAddOpensToAllUnnamed", name));
      }
    }
  }

  @SuppressWarnings("deprecation") // SQLiteMode is on its way out, but the shadows still read it.
  private static void installShadows() {
    System.setProperty("robolectric.allowPlatformPermissions", "true");
    ConfigurationRegistry.instance =
        new ConfigurationRegistry(
            Map.of(
                LooperMode.Mode.class, LooperMode.Mode.PAUSED,
                GraphicsMode.Mode.class, GraphicsMode.Mode.NATIVE,
                SQLiteMode.Mode.class, SQLiteMode.Mode.NATIVE,
                ResourcesMode.Mode.class, ResourcesMode.Mode.BINARY,
                GetInstallerPackageNameMode.Mode.class, GetInstallerPackageNameMode.Mode.LEGACY));
    Interceptors interceptors = new Interceptors(AndroidInterceptors.all());
    ShadowMap shadows = ShadowMap.createFromShadowProviders(List.of(new Shadows()));
    ShadowWrangler wrangler = new ShadowWrangler(shadows, new AndroidSdkShadowMatcher(API), interceptors, List.of());
    Reflect.set(RobolectricInternals.class, "classHandler", wrangler);
    Reflect.set(RobolectricInternals.class, "classLoader", FrameworkBoot.class.getClassLoader());
    Reflect.set(InvokeDynamicSupport.class, "INTERCEPTORS", interceptors);
    Reflect.set(Shadow.class, "SHADOW_IMPL", new ShadowImpl());
    Reflect.set(RuntimeEnvironment.class, "apiLevel", API);
  }
}
