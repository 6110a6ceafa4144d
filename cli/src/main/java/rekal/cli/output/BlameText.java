package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.search.why.FileBlame;

/** A file's lines for a person, each after its commit, its session and its number. */
public record BlameText(Console console) {
    private static final int LONGEST_TITLE = 36;
    private static final String NOT_COMMITTED = "0000000";

    public List<String> lines(FileBlame blame) {
        Map<String, String> labels = new HashMap<>();
        for (FileBlame.Line line : blame.lines()) {
            FileBlame.Writer writer = line.writer();
            if (writer != null) {
                labels.computeIfAbsent(
                        writer.session().id(),
                        _ -> writer.session().shortId() + " "
                                + Text.cut(Text.oneLine(writer.session().title()), LONGEST_TITLE));
            }
        }
        int width = labels.values().stream().mapToInt(String::length).max().orElse(0);
        labels.replaceAll((_, label) -> console.styled(Style.NAME, label) + " ".repeat(width + 1 - label.length()));
        String nobody = " ".repeat(width == 0 ? 0 : width + 1);
        int digits = Integer.toString(blame.lines().getLast().number()).length();

        Map<String, String> commits = new HashMap<>();
        List<String> lines = new ArrayList<>(blame.lines().size());
        for (FileBlame.Line line : blame.lines()) {
            FileBlame.Writer writer = line.writer();
            String number = Integer.toString(line.number());
            lines.add(commits.computeIfAbsent(
                            requireNonNullElse(line.commit(), NOT_COMMITTED),
                            sha -> console.styled(Style.COMMIT, Text.shortHash(sha)))
                    + " ("
                    + (writer == null ? nobody : labels.get(writer.session().id()))
                    + " ".repeat(digits - number.length()) + number + ") " + Text.safe(line.text()));
        }
        return lines;
    }
}
