package rekal.bench.notes;

import java.util.List;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.text.Resources;

/** Reads the labels, replies and grades that lie beside this class. */
final class Recorded {
    private Recorded() {}

    static List<Json> lines(String name) {
        return Resources.text(Recorded.class, name).lines().map(JsonText::parse).toList();
    }
}
