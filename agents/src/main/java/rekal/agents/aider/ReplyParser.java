package rekal.agents.aider;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.agents.events.Tools;
import rekal.capture.reader.Fields;
import rekal.capture.session.Written;

/** A model's answer, parted into its prose and the edits that it asks for. An edit is a file's content, and is not kept as text. */
record ReplyParser(String prose, Map<String, Written> edits) {
    private static final Pattern FILE = Pattern.compile("[#*`\\s]{0,9}([^\\s*`]{0,300}[^\\s*`:.])[*`:\\s]{0,9}");
    /** Aider changes to tags where a file has backticks. */
    private static final Pattern FENCE = Pattern.compile("(`{3,}).*|<(source|code|pre|codeblock|sourcecode)>\\w*");

    private static final Pattern THINKING = Pattern.compile("\\A\\s*<(thinking-content-\\w+)>");

    static ReplyParser of(List<String> answer) {
        String whole = String.join("\n", answer);
        Matcher thinking = THINKING.matcher(whole);
        List<String> lines = (thinking.find() ? Fields.without(whole, thinking.group(1)) : whole)
                .lines()
                .toList();
        List<String> prose = new ArrayList<>();
        Map<String, Written> edits = new HashMap<>();
        String path = "";
        for (int at = 0; at < lines.size(); at++) {
            if (!FENCE.matcher(lines.get(at)).matches()) {
                prose.add(lines.get(at));
                continue;
            }
            int end = endOfBlock(lines, at);
            List<String> block = lines.subList(at + 1, end);
            Matcher above = FILE.matcher(prose.isEmpty() ? "" : prose.getLast());
            String inside = pathInside(block);
            boolean replaces = block.stream().anyMatch(line -> line.startsWith("<<<<<<< SEARCH"));
            boolean named = inside.isEmpty()
                    && above.matches()
                    && (replaces
                            || (!prose.getLast().strip().endsWith(":")
                                    && above.group(1).matches(".*(?:[./]|file$).*")));
            if (named) {
                prose.removeLast();
                path = above.group(1);
            } else if (!inside.isEmpty()) {
                path = inside;
            }
            if (named || replaces || !inside.isEmpty()) {
                Written written = replaces ? replacements(block) : wholeFileOrDiff(String.join("\n", block), named);
                edits.merge(
                        path,
                        written,
                        (a, b) -> Written.of(a.text() + "\n" + b.text(), a.replaced() + "\n" + b.replaced()));
            } else {
                prose.addAll(lines.subList(at, Math.min(end + 1, lines.size())));
            }
            at = end;
        }
        return new ReplyParser(String.join("\n", prose), edits);
    }

    private static Written wholeFileOrDiff(String block, boolean wholeFile) {
        return wholeFile ? Written.of(block, "") : Tools.written(block);
    }

    /** A fence between SEARCH and REPLACE is part of the file. */
    private static int endOfBlock(List<String> lines, int start) {
        String fence =
                FENCE.matcher(lines.get(start)).replaceFirst(opening -> opening.group(1) != null ? "$1" : "</$2>");
        boolean replacing = false;
        int end = start + 1;
        for (; end < lines.size() && (replacing || !lines.get(end).strip().equals(fence)); end++) {
            replacing = lines.get(end).startsWith("<<<<<<< SEARCH")
                    || (replacing && !lines.get(end).startsWith(">>>>>>> REPLACE"));
        }
        return end;
    }

    /** Two of Aider's formats name the file inside the fence. */
    private static String pathInside(List<String> block) {
        String second = block.size() < 2 ? "" : block.get(1);
        if (second.startsWith("+++ ")) {
            return second.substring("+++ ".length()).strip().replaceFirst("^b/", "");
        }
        return second.startsWith("<<<<<<< SEARCH") ? block.getFirst().strip() : "";
    }

    private static Written replacements(List<String> block) {
        StringBuilder before = new StringBuilder();
        StringBuilder after = new StringBuilder();
        StringBuilder side = null;
        for (String line : block) {
            switch (line.strip()) {
                case "<<<<<<< SEARCH" -> side = before;
                case "=======" -> side = after;
                case ">>>>>>> REPLACE" -> side = null;
                default -> {
                    if (side != null) {
                        side.append(line).append('\n');
                    }
                }
            }
        }
        return Written.of(after.toString(), before.toString());
    }

    /** The model may have named the file by a shorter path than Aider does. */
    Written writtenTo(String path) {
        return edits.getOrDefault(
                path,
                edits.entrySet().stream()
                        .filter(edit -> path.endsWith("/" + edit.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(Written.NOTHING));
    }
}
