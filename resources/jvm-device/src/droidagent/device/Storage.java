package droidagent.device;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The device's disk: folders that outlast both the app's process and the JVM. */
public final class Storage {
  private static final List<String> SHARED_FOLDERS =
      List.of("Alarms", "DCIM", "Documents", "Download", "Movies", "Music", "Pictures", "Ringtones");

  private static Path root;

  private Storage() {}

  static void mount(Path folder) throws IOException {
    root = folder;
    for (File own : List.of(appData(), deviceProtectedAppData(), programs())) {
      Files.createDirectories(own.toPath());
    }
    for (String name : SHARED_FOLDERS) {
      Files.createDirectories(shared().toPath().resolve(name));
    }
  }

  /** Shared storage goes too, so that what follows starts as the first run did. */
  static void wipe() throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
    mount(root);
  }

  public static File appData() {
    return root.resolve("data").toFile();
  }

  public static File deviceProtectedAppData() {
    return root.resolve("data_de").toFile();
  }

  /** Empty: there are no programs to run. */
  public static File programs() {
    return root.resolve("bin").toFile();
  }

  public static File shared() {
    return root.resolve("sdcard").toFile();
  }
}
