package droidagent.device.process.classes;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A class's SMAP (JSR 45), in which Kotlin says where the lines of inlined code came from and where they were called. */
final class SourceMap {
  /** {@code owner} is the internal name of a class in the file. */
  record Position(String file, String owner, int line) {}

  private record Range(int first, int count, int linesForEach, Position start) {}

  private static final Pattern FILE = Pattern.compile("\\+ (\\d+) (.+)");
  private static final Pattern LINES = Pattern.compile("(\\d{1,9})#(\\d+)(?:,(\\d{1,4}))?:(\\d{1,9})(?:,(\\d{1,4}))?");

  /** Those that say where code was written come before those that say where it was called. */
  private final List<Range> ranges = new ArrayList<>();

  SourceMap(String text) {
    Map<String, Position> files = new HashMap<>();
    String[] lines = text.split("\n");
    boolean isOfCalls = false;
    for (int i = 0; i < lines.length; i++) {
      Matcher file = FILE.matcher(lines[i]);
      Matcher range = LINES.matcher(lines[i]);
      if (lines[i].startsWith("*S ")) {
        isOfCalls = lines[i].equals("*S KotlinDebug");
      } else if (file.matches() && i + 1 < lines.length) {
        files.put(file.group(1), new Position(file.group(2), lines[++i], 0));
      } else if (range.matches() && files.containsKey(range.group(2))) {
        Position in = files.get(range.group(2));
        int linesForEach = numberOrOne(range.group(5));
        int count = numberOrOne(range.group(3)) * linesForEach;
        Position start = new Position(in.file(), in.owner(), Integer.parseInt(range.group(1)));
        ranges.add(new Range(Integer.parseInt(range.group(4)), count, isOfCalls ? count : linesForEach, start));
      }
    }
  }

  /** Where the line was written, or else called, in a file whose class is wanted. Null if in none. */
  Position positionOf(int line, Predicate<String> isWanted) {
    for (Range range : ranges) {
      Position start = range.start();
      if (line >= range.first() && line < range.first() + range.count() && isWanted.test(start.owner())) {
        return new Position(start.file(), start.owner(), start.line() + (line - range.first()) / range.linesForEach());
      }
    }
    return null;
  }

  private static int numberOrOne(String digits) {
    return digits == null ? 1 : Integer.parseInt(digits);
  }
}
