package droidagent.statics;

import static droidagent.statics.MainActivity.report;

import java.net.CookieHandler;
import java.net.CookieManager;
import java.net.URL;
import java.security.Provider;
import java.security.Security;
import java.util.TimeZone;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;

/** The statics of java.*, which a phone also gives each process afresh. */
final class Globals {
  private static final Logger LOGGER = Logger.getLogger("statics");

  private static final ThreadLocal<String> INHERITED =
      new InheritableThreadLocal<String>() {
        @Override
        protected String childValue(String parent) {
          report("inherited", parent);
          return parent;
        }
      };

  private Globals() {}

  @SuppressWarnings({"deprecation", "serial"}) // Android has only this constructor.
  static void check() {
    report("property", System.setProperty("statics.flag", "set"));
    report("time zone", TimeZone.getDefault().getID());
    TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kolkata"));
    report("cookies", CookieHandler.getDefault());
    CookieHandler.setDefault(new CookieManager());
    report("provider", Security.insertProviderAt(new Provider("Own", 1, "") {}, 1));
    report("log handlers", LOGGER.getHandlers().length);
    LOGGER.addHandler(new StreamHandler() {});
    // This throws if it has been called before.
    URL.setURLStreamHandlerFactory(protocol -> null);
    checkMainThread();
  }

  private static void checkMainThread() {
    Thread main = Thread.currentThread();
    boolean hasOwnHandler = main.getUncaughtExceptionHandler() != main.getThreadGroup();
    report("main thread", main.getName() + " " + main.getPriority() + " " + hasOwnHandler);
    main.setName("renamed");
    main.setPriority(Thread.MIN_PRIORITY);
    main.setUncaughtExceptionHandler((thread, failure) -> {});
    INHERITED.set("once");
    // Making a thread calls childValue of each inheritable variable that the main thread has.
    new Thread().start();
    INHERITED.set("left over");
  }
}
