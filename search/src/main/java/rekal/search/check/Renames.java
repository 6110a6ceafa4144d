package rekal.search.check;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.git.ChangedFile;
import rekal.search.why.Comments;
import rekal.search.why.Declarations;

/** The names that a change replaces by others: where they are declared, or in the same way in several lines. */
final class Renames {
    private static final Set<String> VALUES =
            Set.of("true", "false", "null", "nil", "none", "undefined", "and", "or", "not");

    private static final Pattern STRING = Pattern.compile("\"[^\"]*+\"|'[^']*+'");

    private record Rename(String from, String to) {}

    private final Map<Rename, Integer> uses = new HashMap<>();
    private final Map<String, Set<String>> declarations = new HashMap<>();
    private final Set<Rename> declared = new HashSet<>();

    /** Takes note of a line and its counterpart, if they differ only in names. */
    void learn(CodeLine before, CodeLine after) {
        for (Rename rename : between(before, after).orElse(Set.of())) {
            uses.merge(rename, 1, Integer::sum);
            if (declares(before, rename.from())) {
                declared.add(rename);
            }
        }
    }

    /** Whether a line differs from its counterpart by renames alone. */
    boolean explain(CodeLine before, CodeLine after, ChangedFile file) {
        return between(before, after)
                .filter(renames -> renames.stream().allMatch(rename -> isRename(rename, file)))
                .isPresent();
    }

    private boolean isRename(Rename rename, ChangedFile file) {
        // An agent renames in several edits, so the declaration may have its new name already.
        return declared.contains(rename)
                || uses.getOrDefault(rename, 0) > 1
                || (isDeclaredIn(file, rename.to()) && !isDeclaredIn(file, rename.from()));
    }

    private boolean isDeclaredIn(ChangedFile file, String name) {
        return declarations
                .computeIfAbsent(
                        file.path(),
                        _ -> file.after().stream()
                                .flatMap(line -> Declarations.nameIn(line).stream())
                                .collect(Collectors.toSet()))
                .contains(name);
    }

    private static boolean declares(CodeLine line, String name) {
        int at = line.tokens().indexOf(name);
        boolean isMember = at > 0 && line.tokens().get(at - 1).equals(".");
        return Declarations.nameIn(line.text()).filter(name::equals).isPresent()
                // A parameter, or a local variable that is declared by its first value.
                || (!isMember && Declarations.blockIn(line.text()).isPresent())
                || (!isMember && line.text().indexOf(":=") > line.text().indexOf(name));
    }

    private static Optional<Set<Rename>> between(CodeLine before, CodeLine after) {
        if (before.tokens().size() != after.tokens().size()
                || !stringsOf(before).equals(stringsOf(after))) {
            return Optional.empty();
        }
        Set<Rename> renames = new HashSet<>();
        for (int at = 0; at < before.tokens().size(); at++) {
            Rename rename = new Rename(before.tokens().get(at), after.tokens().get(at));
            if (!rename.from().equals(rename.to())) {
                if (!isName(rename.from()) || !isName(rename.to())) {
                    return Optional.empty();
                }
                renames.add(rename);
            }
        }
        return Optional.of(renames);
    }

    private static List<String> stringsOf(CodeLine line) {
        return STRING.matcher(Comments.codeOf(line.text()))
                .results()
                .map(string -> string.group().substring(1, string.group().length() - 1))
                .toList();
    }

    static boolean isName(String token) {
        return CodeLine.isWord(token)
                && !Character.isDigit(token.charAt(0))
                && !VALUES.contains(token.toLowerCase(Locale.ROOT));
    }
}
