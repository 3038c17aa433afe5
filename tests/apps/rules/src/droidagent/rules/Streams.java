package droidagent.rules;

import android.content.Context;
import android.content.pm.PackageManager;
import android.system.Os;
import dalvik.system.PathClassLoader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.StringReader;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import java.util.zip.DeflaterInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import javax.security.auth.x500.X500Principal;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.Locator;
import org.xml.sax.helpers.DefaultHandler;

/** Android's URLs, streams, collections and security classes. */
@SuppressWarnings({"deprecation", "removal"}) // Android has no replacement for most of these.
public final class Streams {
  public static final class OwnHandler extends StreamHandler {}

  private Streams() {}

  static void tryAll(Context app) {
    Check.value("dots", () -> new URL("https://example.com/a/b/../../../c/./d"));
    Check.value("new query", () -> new URL(new URL("https://example.com/list/all?page=1"), "?page=2"));
    Check.value("no slash", () -> new URL("https", "example.com", "feed"));
    Check.value("no authority", () -> new URL("file:///sdcard/a"));
    Check.value("signed port", () -> new URL("https://example.com:+80/"));
    Check.value("above the root", () -> URI.create("https://example.com/a").resolve("../../b"));
    Check.value("relative", () -> URI.create("/a/b").relativize(URI.create("/a/c")));
    Check.value("proxy", () -> new Socket(new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved("example.com", 80))));
    Check.value("left to deflate", Streams::leftToDeflate);
    Check.value("left in an entry", Streams::leftInEntry);
    Check.call("long comment", () -> new ZipEntry("a").setComment(String.valueOf(new char[0x10000])));
    Check.call("inflater", Streams::useInflaterAgain);
    Check.value("fields of a frame", () -> ObjectStreamClass.lookup(StackTraceElement.class).getFields().length);
    Check.value("first column", Streams::firstColumn);
    Check.value("array of a list", () -> Arrays.asList("a").toArray().getClass().getSimpleName());
    Check.value("part of a part", () -> new TreeMap<Integer, String>().headMap(3, false).tailMap(3, false));
    Check.value("pkcs12", () -> KeyStore.getInstance("PKCS12").getProvider().getName());
    Check.value("name", () -> new X500Principal("CN=a>b").getName());
    Check.value("old certificate", () -> javax.security.cert.X509Certificate.getInstance(signerOf(app)).getSubjectDN());
    Check.value("permission", () -> new RuntimePermission("a").implies(new RuntimePermission("b")));
    Check.value("resource", () -> new PathClassLoader(app.getPackageCodePath(), null).getResource("AndroidManifest.xml") != null);
    Check.value("class in java", () -> new PathClassLoader(app.getPackageCodePath(), null).loadClass("java.sample.Guest").getMethod("greeting").invoke(null));
    Check.value("type of a file", () -> URLConnection.guessContentTypeFromName("update.apk"));
    Check.value("log handler", Streams::configuredHandler);
    Check.value("shell input", Streams::echoedToErrors);
    Check.value("library", () -> System.getProperty("java.specification.name"));
    Check.value("versions", () -> System.getProperty("java.vm.version") + " and " + System.getProperty("java.version"));
    Check.value("kernel", () -> Os.uname().sysname);
    Descriptors.tryAll(app.getFilesDir());
    Details.tryAll();
    Tls.tryAll(app);
  }

  static Object copyOf(Object value) throws IOException, ClassNotFoundException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  private static byte[] signerOf(Context app) throws Exception {
    return app.getPackageManager().getPackageInfo(app.getPackageName(), PackageManager.GET_SIGNATURES).signatures[0].toByteArray();
  }

  private static String leftToDeflate() throws IOException {
    DeflaterInputStream stream = new DeflaterInputStream(new ByteArrayInputStream(new byte[1]));
    return stream.read(new byte[100]) + " read, " + stream.available();
  }

  private static int leftInEntry() throws IOException {
    ByteArrayOutputStream zip = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(zip)) {
      ZipEntry empty = new ZipEntry("empty");
      empty.setMethod(ZipEntry.STORED);
      empty.setSize(0);
      empty.setCrc(0);
      out.putNextEntry(empty);
    }
    ZipInputStream in = new ZipInputStream(new ByteArrayInputStream(zip.toByteArray()));
    in.getNextEntry();
    return in.available();
  }

  private static String configuredHandler() throws IOException {
    String configuration = "sample.handlers=" + OwnHandler.class.getName();
    LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(configuration.getBytes(StandardCharsets.UTF_8)));
    return Logger.getLogger("sample").getHandlers()[0].getClass().getSimpleName();
  }

  private static void useInflaterAgain() throws IOException {
    Inflater inflater = new Inflater();
    new InflaterInputStream(new ByteArrayInputStream(new byte[0]), inflater).close();
    try {
      inflater.reset();
    } catch (NullPointerException | IllegalStateException ended) {
      // Which of the two depends on the version.
      throw new IOException(ended);
    }
  }

  private static int firstColumn() throws Exception {
    int[] column = {-1};
    DefaultHandler handler = new DefaultHandler() {
      @Override
      public void setDocumentLocator(Locator locator) {
        column[0] = locator.getColumnNumber();
      }
    };
    // Android ignores this.
    System.setProperty("javax.xml.parsers.SAXParserFactory", "absent.Factory");
    SAXParserFactory.newInstance().newSAXParser().parse(new InputSource(new StringReader("<a/>")), handler);
    return column[0];
  }

  private static char echoedToErrors() throws IOException {
    Process shell = new ProcessBuilder("sh", "-c", "cat >&2").start();
    shell.getOutputStream().write('a');
    shell.getOutputStream().close();
    return (char) shell.getErrorStream().read();
  }
}
