package rekal.bench.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.git.Git;
import rekal.capture.session.Titles;

/** The part of a commit's diff that a grader is shown with a finding. */
final class NearbyDiff {
    private static final int REACH = 25;
    private static final int LONGEST_LINE = 200;
    private static final Pattern HUNK = Pattern.compile("@@ -(\\d+)\\S* \\+(\\d+)\\S* @@.*", Pattern.DOTALL);

    /** A line that one side lacks has the number of the next line there. */
    private record Line(int before, int after, String text) {
        boolean isChange() {
            return text.startsWith("+") || text.startsWith("-");
        }

        String shown() {
            return text.startsWith("@")
                    ? "..."
                    : "%5s %5s %s"
                            .formatted(
                                    text.startsWith("+") ? "" : before,
                                    text.startsWith("-") ? "" : after,
                                    Titles.cut(text, LONGEST_LINE));
        }
    }

    private NearbyDiff() {}

    /** The path and the line may be those before the commit or those after it. */
    static String of(Git git, String commit, String path, long line) {
        List<Line> lines = linesOf(git, commit, path);
        List<Integer> centres = Stream.<ToIntFunction<Line>>of(Line::before, Line::after)
                .flatMap(number -> IntStream.range(0, lines.size())
                        .filter(at -> lines.get(at).isChange())
                        .boxed()
                        .min(Comparator.comparingLong(at -> Math.abs(number.applyAsInt(lines.get(at)) - line)))
                        .stream())
                .toList();
        if (centres.isEmpty()) {
            return "The commit changes no line of " + path + ".";
        }
        List<String> shown = new ArrayList<>(List.of(path));
        for (int at = 0; at < lines.size(); at++) {
            int here = at;
            if (centres.stream().anyMatch(centre -> Math.abs(centre - here) <= REACH)) {
                shown.add(lines.get(at).shown());
            } else if (!shown.getLast().equals("...")) {
                shown.add("...");
            }
        }
        return String.join("\n", shown);
    }

    private static List<Line> linesOf(Git git, String commit, String path) {
        List<String> arguments =
                new ArrayList<>(List.of("diff", "--find-renames", "--unified=8", commit + "^", commit, "--"));
        namesOf(git, commit, path).forEach(name -> arguments.add(":(literal)" + name));
        List<Line> lines = new ArrayList<>();
        int before = 0;
        int after = 0;
        for (String text : git.require(arguments.toArray(String[]::new)).lines()) {
            Matcher hunk = HUNK.matcher(text);
            if (hunk.matches()) {
                before = Integer.parseInt(hunk.group(1));
                after = Integer.parseInt(hunk.group(2));
                lines.add(new Line(before, after, text));
            } else if (!lines.isEmpty() && !text.startsWith("\\")) {
                lines.add(new Line(before, after, text));
                before += text.startsWith("+") ? 0 : 1;
                after += text.startsWith("-") ? 0 : 1;
            }
        }
        return lines;
    }

    /** Both, for a file that the commit renames. */
    private static List<String> namesOf(Git git, String commit, String path) {
        return git
                .require("diff", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit + "^", commit)
                .fields()
                .stream()
                .gather(Gatherers.windowFixed(3))
                .map(rename -> rename.subList(1, rename.size()))
                .filter(names -> names.contains(path))
                .findFirst()
                .orElse(List.of(path));
    }
}
