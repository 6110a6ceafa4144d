package rekal.bench.grading;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rekal.bench.measure.Driver;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;
import rekal.testkit.Sandbox;

/** Reads labels, replies and grades, which are one JSON object to a line. */
public final class Recorded {
    private Recorded() {}

    /** Of a file that lies beside a class. */
    public static List<Json> lines(Class<?> owner, String name) {
        return parse(Resources.text(owner, name));
    }

    /** The same, and then those of other files. */
    public static List<Json> lines(Class<?> owner, String name, List<Path> more) {
        return Stream.concat(
                        lines(owner, name).stream(), more.stream().flatMap(file -> parse(Sandbox.read(file)).stream()))
                .toList();
    }

    private static List<Json> parse(String text) {
        return text.lines().filter(line -> !line.isBlank()).map(JsonText::parse).toList();
    }

    /** The labels of one repository. Each names the start of its HEAD. */
    public static List<Json> about(Driver driver, List<Json> labels) {
        String head = driver.run("git", "rev-parse", "HEAD").output().strip();
        return labels.stream()
                .filter(label -> head.startsWith(label.text("head")))
                .toList();
    }
}
