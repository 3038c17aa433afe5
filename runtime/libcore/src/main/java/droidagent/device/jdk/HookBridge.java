package droidagent.device.jdk;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.V17;

import droidagent.device.random.Randomness;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;

/**
 * Lets the JDK's classes call {@link Hooks} and the other classes of hooks, which they cannot see. A class is generated among them with the same static
 * methods. Each calls an abstract method, which a subclass among the device's classes implements.
 */
final class HookBridge {
  static final String NAME = "java/util/concurrent/locks/DeviceHooks";
  static final List<Class<?>> CLASSES =
      List.of(
          Hooks.class, LibraryHooks.class, TextHooks.class, NumberHooks.class, NetHooks.class, IoHooks.class, CollectionHooks.class,
          SecurityHooks.class, LocaleHooks.class, XmlHooks.class);

  private static final Type BRIDGE = Type.getObjectType(NAME);
  private static final Type SUBCLASS = Type.getObjectType("droidagent/device/jdk/HookCalls");
  private static final String INSTANCE = "instance";
  private static final Method CONSTRUCTOR = new Method("<init>", "()V");
  private static final Map<String, java.lang.reflect.Method> HOOKS = findHooks();

  private HookBridge() {}

  static Method hook(String name) {
    return Method.getMethod(HOOKS.get(name));
  }

  static void define() throws ReflectiveOperationException {
    // Two threads that load classes at once make a ConcurrentHashMap ask for a seed, which must not load a class in turn.
    MethodHandles.lookup().ensureInitialized(Randomness.class);
    ClassWriter bridge = beginClass(ACC_PUBLIC | ACC_ABSTRACT, BRIDGE, Type.getType(Object.class));
    ClassWriter subclass = beginClass(ACC_PUBLIC, SUBCLASS, BRIDGE);
    bridge.visitField(ACC_PUBLIC | ACC_STATIC, INSTANCE, BRIDGE.getDescriptor(), null, null);
    for (java.lang.reflect.Method target : HOOKS.values()) {
      Method hook = Method.getMethod(target);
      Method virtual = new Method(hook.getName().concat("$"), hook.getDescriptor());
      bridge.visitMethod(ACC_PROTECTED | ACC_ABSTRACT, virtual.getName(), virtual.getDescriptor(), null, null);

      GeneratorAdapter entry = new GeneratorAdapter(ACC_PUBLIC | ACC_STATIC, hook, null, null, bridge);
      entry.getStatic(BRIDGE, INSTANCE, BRIDGE);
      entry.loadArgs();
      entry.invokeVirtual(BRIDGE, virtual);
      entry.returnValue();
      entry.endMethod();

      GeneratorAdapter override = new GeneratorAdapter(ACC_PROTECTED, virtual, null, null, subclass);
      override.loadArgs();
      override.invokeStatic(Type.getType(target.getDeclaringClass()), hook);
      override.returnValue();
      override.endMethod();
    }
    Class<?> defined = MethodHandles.privateLookupIn(LockSupport.class, MethodHandles.lookup()).defineClass(bridge.toByteArray());
    defined.getField(INSTANCE).set(null, MethodHandles.lookup().defineClass(subclass.toByteArray()).getConstructor().newInstance());
  }

  private static ClassWriter beginClass(int access, Type type, Type parent) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V17, access, type.getInternalName(), null, parent.getInternalName(), null);
    GeneratorAdapter constructor = new GeneratorAdapter(ACC_PUBLIC, CONSTRUCTOR, null, null, writer);
    constructor.loadThis();
    constructor.invokeConstructor(parent, CONSTRUCTOR);
    constructor.returnValue();
    constructor.endMethod();
    return writer;
  }

  private static Map<String, java.lang.reflect.Method> findHooks() {
    Map<String, java.lang.reflect.Method> hooks = new HashMap<>();
    for (Class<?> type : CLASSES) {
      for (java.lang.reflect.Method method : type.getDeclaredMethods()) {
        if (Modifier.isPublic(method.getModifiers())) {
          hooks.put(method.getName(), method);
        }
      }
    }
    return hooks;
  }
}
