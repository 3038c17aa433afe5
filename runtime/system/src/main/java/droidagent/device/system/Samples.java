package droidagent.device.system;

import android.accounts.Account;
import android.content.ClipDescription;
import android.content.ContentUris;
import android.content.ContentValues;
import android.database.Cursor;
import android.media.MediaFile;
import android.net.Uri;
import android.provider.ContactsContract.CommonDataKinds.Email;
import android.provider.ContactsContract.CommonDataKinds.Phone;
import android.provider.ContactsContract.CommonDataKinds.StructuredName;
import android.provider.MediaStore;
import droidagent.device.clock.VirtualClock;
import droidagent.device.core.Storage;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a phone in use has on it: a few pictures, songs, contacts and documents. */
public final class Samples {
  static final String FILES = "media/file";

  /** A file's id is its place in this list, from 1. */
  private static final List<Sample> ALL =
      List.of(
          new Sample("DCIM/Camera/Lake.jpg", "image/jpeg"),
          new Sample("DCIM/Camera/Meadow.jpg", "image/jpeg"),
          new Sample("Pictures/Sunset.jpg", "image/jpeg"),
          new Sample("Music/Morning.wav", "audio/x-wav"),
          new Sample("Music/Evening.wav", "audio/x-wav"),
          new Sample("Documents/Shopping.txt", "text/plain"),
          new Sample("Documents/Prices.csv", "text/csv"),
          new Sample("Documents/Prices.json", "application/json"),
          new Sample("Documents/Prices.xml", "text/xml"),
          new Sample("Documents/Menu.html", "text/html"),
          new Sample("Documents/Receipt.pdf", "application/pdf"),
          new Sample("Download/Shopping.zip", "application/zip"),
          new Sample("Pictures/Sketch.png", "image/png"));

  private static final List<String> CONTACT_NAMES = List.of("Bakery", "Dentist", "Library");
  private static final String ADDED = "added_files";
  private static final int SONG_MILLIS = 180_000;

  private static OpenTables tables;
  private static ContactTables contacts;

  private record Sample(String path, String type) {}

  private Samples() {}

  /** Call on a disk that is new or has been wiped. What the app has deleted since stays deleted. */
  public static synchronized void lay() {
    tables = null;
    contacts = null;
    File marker = new File(Storage.programs(), ".samples");
    if (marker.exists()) {
      return;
    }
    write(marker, new byte[0]);
    for (Sample sample : ALL) {
      write(new File(Storage.shared(), sample.path()), SampleFiles.contentOf(sample.type(), ALL.indexOf(sample)));
    }
  }

  /** Makes a file that the user has put in the shared storage known to the media store, and the pickers' first choice. */
  public static synchronized void add(String path) {
    SavedState.put(ADDED, path + "\n" + SavedState.get(ADDED, ""));
    if (tables != null) {
      scan(new File(Storage.shared(), path));
    }
  }

  /** The latest first. */
  private static Stream<File> added() {
    return SavedState.get(ADDED, "").lines().map(path -> new File(Storage.shared(), path)).filter(File::isFile);
  }

  private static Optional<File> addedOfType(String type) {
    return added().filter(file -> ClipDescription.compareMimeTypes(MediaFile.getMimeTypeForFile(file.getPath()), type)).findFirst();
  }

  static synchronized OpenTables tables() {
    if (tables == null) {
      tables = new OpenTables();
      ALL.forEach(sample -> addFile(new File(Storage.shared(), sample.path()), sample.type()));
      added().forEach(Samples::scan);
    }
    return tables;
  }

  static synchronized ContactTables contacts() {
    if (contacts == null) {
      contacts = new ContactTables(tables());
      addContacts();
    }
    return contacts;
  }

  /** Android removes an account's contacts with it. */
  static synchronized void removeContactsOf(Account account) {
    if (contacts != null) {
      contacts.delete(ContactTables.RAW_CONTACTS, "account_name = ? AND account_type = ?", new String[] {account.name, account.type}, true);
    }
  }

  /** The first file whose type fits, such as {@code image/*}. Null if there is none. */
  static Uri find(String type) {
    return addedOfType(type).map(Samples::scan).or(() -> sampleOfType(type).map(sample -> uriOf(ALL.indexOf(sample) + 1))).orElse(null);
  }

  /** As {@link #find}. */
  static File fileOf(String type) {
    return addedOfType(type).or(() -> sampleOfType(type).map(sample -> new File(Storage.shared(), sample.path()))).orElse(null);
  }

  private static Optional<Sample> sampleOfType(String type) {
    return ALL.stream().filter(sample -> ClipDescription.compareMimeTypes(sample.type(), type)).findFirst();
  }

  /** Adds a file that the app has written, unless it is known. Null if there is no such file. */
  static Uri scan(File file) {
    if (!file.isFile()) {
      return null;
    }
    try (Cursor known = tables().query(FILES, new String[] {"_id"}, "_data = ?", new String[] {file.getPath()}, null)) {
      return uriOf(known.moveToFirst() ? known.getLong(0) : addFile(file, MediaFile.getMimeTypeForFile(file.getPath())));
    }
  }

  static File newFile(String name) {
    File file = new File(Storage.shared(), "Download/" + (name == null || name.isBlank() ? "Untitled" : name.replace('/', '_')));
    write(file, new byte[0]);
    return file;
  }

  private static Uri uriOf(long id) {
    return ContentUris.withAppendedId(MediaStore.Files.getContentUri(MediaStore.VOLUME_EXTERNAL), id);
  }

  private static long addFile(File file, String type) {
    long now = VirtualClock.currentTimeMillis();
    String folder = file.getParentFile().getName();
    ContentValues row = row("_data", file.getPath(), "_display_name", file.getName(), "mime_type", type, "_size", file.length());
    row.putAll(row("title", file.getName().replaceFirst("\\.\\w+$", ""), "date_added", now / 1000, "date_modified", now / 1000));
    row.putAll(row("bucket_display_name", folder, "bucket_id", folder.hashCode(), "media_type", 0, "is_pending", 0));
    if (type.startsWith("image/")) {
      row.putAll(row("media_type", 1, "width", SampleFiles.WIDTH, "height", SampleFiles.HEIGHT, "orientation", 0, "datetaken", now));
    } else if (type.startsWith("audio/")) {
      row.putAll(row("media_type", 2, "is_music", 1, "is_alarm", 1, "is_ringtone", 1, "duration", SONG_MILLIS, "track", 1));
      row.putAll(row("artist", "Sample artist", "artist_id", 1, "album", "Sample album", "album_id", 1, "year", 2020));
    }
    return tables().insert(FILES, row);
  }

  private static void addContacts() {
    for (String name : CONTACT_NAMES) {
      long id = contacts.insertRawContact(new ContentValues());
      contacts.insertData(row("raw_contact_id", id, "mimetype", Phone.CONTENT_ITEM_TYPE, "data1", "202-555-010" + id, "data2", 1));
      contacts.insertData(row("raw_contact_id", id, "mimetype", Email.CONTENT_ITEM_TYPE, "data1", name + "@example.com", "data2", 1));
    }
    for (String name : CONTACT_NAMES) {
      contacts.insertData(row("raw_contact_id", CONTACT_NAMES.indexOf(name) + 1, "mimetype", StructuredName.CONTENT_ITEM_TYPE, "data1", name));
    }
  }

  private static ContentValues row(Object... namesAndValues) {
    ContentValues row = new ContentValues();
    for (int index = 0; index < namesAndValues.length; index += 2) {
      row.put((String) namesAndValues[index], namesAndValues[index + 1].toString());
    }
    return row;
  }

  private static void write(File file, byte[] bytes) {
    try {
      Files.createDirectories(file.toPath().getParent());
      Files.write(file.toPath(), bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
