package rekal.agents.events;

import java.util.ArrayList;
import java.util.List;
import rekal.capture.reader.Fields;
import rekal.capture.session.ToolUse;
import rekal.capture.session.Written;

/** Reads the patches of {@code apply_patch}, wherever in a call they stand. */
public final class ApplyPatch {
    public static final String TOOL = "apply_patch";

    private static final String BEGIN = "*** Begin Patch";
    private static final String ADD = "*** Add File: ";
    private static final String DELETE = "*** Delete File: ";
    private static final List<String> FILE_HEADERS = List.of(ADD, "*** Update File: ", DELETE, "*** Move to: ");

    private ApplyPatch() {}

    /** One edit for each file that the patches in a text name. A move names two, and its lines go to the new name. */
    public static List<ToolUse> edits(String text, String folder) {
        int begin = text.indexOf(BEGIN);
        if (begin < 0) {
            return List.of();
        }
        List<ToolUse> edits = new ArrayList<>();
        String path = null;
        List<String> body = new ArrayList<>();
        for (String line : (text.substring(begin) + "\n*** End Patch").lines().toList()) {
            String header =
                    FILE_HEADERS.stream().filter(line::startsWith).findFirst().orElse(null);
            if (header != null || line.startsWith("*** End Patch")) {
                if (path != null) {
                    edits.add(ToolUse.editing(TOOL, Fields.path(path, folder), writtenBy(body)));
                }
                path = header == null ? null : line.substring(header.length()).strip();
                body.clear();
            }
            body.add(line);
        }
        return edits;
    }

    /** The first line is the file's header. */
    private static Written writtenBy(List<String> lines) {
        if (lines.getFirst().startsWith(DELETE)) {
            return Written.deletedFile("");
        }
        Written written = Tools.writtenWithContext(lines);
        return lines.getFirst().startsWith(ADD)
                ? Written.wholeFile(written.text().isEmpty() ? "" : written.text() + "\n", "")
                : written;
    }
}
