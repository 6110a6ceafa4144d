package rekal.capture.redact;

import java.util.ArrayList;
import java.util.List;

/** Makes rules of {@code programs.tsv}. */
final class Programs {
    private static final String WORD = "(\"[^\"]+\"|'[^']+'|[^\\s\"'`;|&]+)";

    /** The rest of one command, as little of it as will do. */
    private static final String ARGUMENTS = "(?:\\s[^|;&]*?)??\\s+";

    private static final String ECHO = "\\b(?:echo|printf)\\s+(?:-[a-z]+\\s+|[\"']?%s\\S*\\s+)*";

    private Programs() {}

    static List<Rule> rules() {
        List<Rule> rules = new ArrayList<>();
        for (List<String> row : DataTable.rows("programs.tsv")) {
            String program = "\\b(?:" + row.get(2) + ")(?:\\.exe)?";
            String option = row.get(3);
            String reading = program + (option.isEmpty() ? "\\b" : ARGUMENTS + option + "\\b");
            List<String> patterns = switch (row.getFirst()) {
                case "option" -> List.of(program + ARGUMENTS + option + WORD);
                case "operand" -> List.of(program + "\\s+" + option + WORD);
                case "stdin" -> List.of(ECHO + WORD + "\\s*\\|[^|;&]*?" + reading, reading + "[^|;&]*?<<<\\s*" + WORD);
                default -> List.of("(?m)" + row.get(2));
            };
            patterns.forEach(pattern ->
                    rules.add(new Rule(row.get(1), pattern, match -> isPassword(match.group(match.groupCount())))));
        }
        return rules;
    }

    /** An option that takes no value, as {@code -p} does where it means "ask", is followed by the next. */
    private static boolean isPassword(String word) {
        return !word.startsWith("-") && !word.equals("\\") && !word.matches("[\"']{2}.*") && Rules.isValue(word);
    }
}
