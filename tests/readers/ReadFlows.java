import java.nio.file.Path;
import maestro.orchestra.yaml.YamlCommandReader;

/** Prints the commands that Maestro reads from each flow, and fails on one that it cannot read. */
public final class ReadFlows {
  private ReadFlows() {}

  public static void main(String[] flows) {
    for (String flow : flows) {
      YamlCommandReader.INSTANCE.readCommands(Path.of(flow)).forEach(command -> System.out.println(command.asCommand()));
    }
  }
}
