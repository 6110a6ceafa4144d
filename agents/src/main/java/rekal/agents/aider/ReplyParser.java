package rekal.agents.aider;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rekal.agents.events.ApplyPatch;
import rekal.agents.events.Tools;
import rekal.capture.reader.Fields;
import rekal.capture.session.Written;

/** A model's answer, parted into its prose and the edits that it asks for. An edit is a file's content, and is not kept as text. */
record ReplyParser(String prose, Map<String, Written> edits) {
    private static final Pattern FILE = Pattern.compile("[#*`\\s]{0,9}([^\\s*`]{0,300}[^\\s*`:.])[*`:\\s]{0,9}");
    /** Aider changes to tags where a file has backticks. */
    private static final Pattern FENCE = Pattern.compile("(`{3,}).*|<(source|code|pre|codeblock|sourcecode)>\\w*");

    private static final Pattern SEARCH = Pattern.compile("\\s*<{5,9} SEARCH>?\\s*");
    private static final Pattern DIVIDER = Pattern.compile("\\s*={5,9}\\s*");
    private static final Pattern REPLACE = Pattern.compile("\\s*>{5,9} REPLACE\\s*");
    private static final Pattern ANY_MARKER = Pattern.compile("\\s*(?:<{5,9}|>{5,9}) \\S.*");

    /** Aider's format "patch", with or without a fence. */
    private static final Pattern PATCH =
            Pattern.compile("(?ms)(?:^`{3,}\\w*\\n)?^\\*\\*\\* Begin Patch$.*?(?:^\\*\\*\\* End Patch$(?:\\n`{3,}$)?|\\z)");

    private static final Pattern THINKING = Pattern.compile("\\A\\s*<(thinking-content-\\w+)>");

    static ReplyParser of(List<String> answer) {
        String whole = String.join("\n", answer);
        Matcher thinking = THINKING.matcher(whole);
        String said = thinking.find() ? Fields.without(whole, thinking.group(1)) : whole;
        Map<String, Written> edits = new HashMap<>();
        Matcher patch = PATCH.matcher(said);
        // A patch in the middle of a fenced block is only a file's content.
        if (patch.find() && said.substring(0, patch.start()).lines().filter(line -> line.startsWith("```")).count() % 2 == 0) {
            ApplyPatch.edits(said, "").forEach(edit -> edits.put(String.valueOf(edit.path()), edit.written()));
            said = edits.isEmpty() ? said : patch.replaceAll("");
        }
        List<String> lines = said.lines().toList();
        List<String> prose = new ArrayList<>();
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
            boolean replaces = block.stream().anyMatch(SEARCH.asMatchPredicate());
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
                Optional<Written> written = replaces ? replacements(block) : wholeFileOrDiff(block, named);
                if (written.isPresent()) {
                    edits.merge(
                            path,
                            written.get(),
                            (a, b) -> Written.of(a.text() + "\n" + b.text(), a.replaced() + "\n" + b.replaced()));
                }
            } else {
                prose.addAll(lines.subList(at, Math.min(end + 1, lines.size())));
            }
            at = end;
        }
        return new ReplyParser(String.join("\n", prose), edits);
    }

    /** Empty for a block that is wrapped in unknown markers, and for a diff with no hunk. */
    private static Optional<Written> wholeFileOrDiff(List<String> block, boolean wholeFile) {
        String text = String.join("\n", block);
        if (!wholeFile) {
            return text.contains("\n@@") ? Optional.of(Tools.written(text)) : Optional.empty();
        }
        return !block.isEmpty() && ANY_MARKER.matcher(block.getFirst()).matches()
                ? Optional.empty()
                : Optional.of(Written.of(text, ""));
    }

    /** A fence between SEARCH and REPLACE is part of the file. */
    private static int endOfBlock(List<String> lines, int start) {
        String fence =
                FENCE.matcher(lines.get(start)).replaceFirst(opening -> opening.group(1) != null ? "$1" : "</$2>");
        boolean replacing = false;
        int end = start + 1;
        for (; end < lines.size() && (replacing || !lines.get(end).strip().equals(fence)); end++) {
            replacing = SEARCH.matcher(lines.get(end)).matches()
                    || (replacing && !REPLACE.matcher(lines.get(end)).matches());
        }
        return end;
    }

    /** Two of Aider's formats name the file inside the fence. */
    private static String pathInside(List<String> block) {
        String second = block.size() < 2 ? "" : block.get(1);
        if (second.startsWith("+++ ")) {
            return second.substring("+++ ".length()).strip().replaceFirst("^b/", "");
        }
        return SEARCH.matcher(second).matches() ? block.getFirst().strip() : "";
    }

    /** Empty unless some SEARCH is followed by both of the other markers. */
    private static Optional<Written> replacements(List<String> block) {
        StringBuilder before = new StringBuilder();
        StringBuilder after = new StringBuilder();
        StringBuilder side = null;
        boolean divided = false;
        boolean whole = false;
        for (String line : block) {
            if (SEARCH.matcher(line).matches()) {
                side = before;
                divided = false;
            } else if (DIVIDER.matcher(line).matches()) {
                // Aider also takes a second divider for the end.
                whole |= divided;
                side = divided ? null : after;
                divided = true;
            } else if (REPLACE.matcher(line).matches()) {
                whole |= divided;
                side = null;
            } else if (side != null) {
                side.append(line).append('\n');
            }
        }
        return whole ? Optional.of(Written.of(after.toString(), before.toString())) : Optional.empty();
    }

    /** The model may have named the file by a shorter path than Aider does. */
    Optional<Written> writtenTo(String path) {
        return Optional.ofNullable(edits.get(path))
                .or(() -> edits.entrySet().stream()
                        .filter(edit -> path.endsWith("/" + edit.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }
}
