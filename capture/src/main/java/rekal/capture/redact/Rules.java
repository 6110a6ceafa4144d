package rekal.capture.redact;

import java.util.List;
import java.util.stream.Stream;

/** The secrets that can be told by their own shape, or by the protocol or program that takes them. */
final class Rules {
    private static final List<Rule> BY_PROTOCOL = List.of(
            new Rule(
                    "hooks.slack.com /webhooks/",
                    "(?:hooks\\.slack\\.com/(?:services|workflows|triggers)|discord(?:app)?\\.com/api/webhooks)"
                            + "/([\\w/-]{20,})",
                    _ -> true),
            new Rule("bearer", "(?i)\\bbearer\\s+([\\w.~+/-]{8,}=*)", match -> Values.looksRandom(match.group(1))),
            new Rule(
                    "authorization",
                    "(?i)authorization\\\\?[\"']?\\s*[:=,]\\s*\\\\?[\"']?(?:bearer|basic|token|bot|apikey)\\s+([\\w.~+/-]{6,}=*)",
                    match -> isValue(match.group(1))),
            new Rule(
                    "cookie:",
                    "(?i)\\bcookie:\\s*([\\w.-]+=[^\"'`]{8,})",
                    match -> !Values.isPlaceholder(match.group(1))),
            new Rule(
                    "://",
                    "://[^\\s/:\"'<>\\[]*:([^\\s/\"'<>]+|[^\\s@\"'<>]+)@[\\w\\[$]",
                    match -> isValue(match.group(1))),
            new Rule("@tcp( @unix(", "\\w:([^\\s\"'/]+)@(?:tcp|unix)\\(", match -> isValue(match.group(1))),
            new Rule("://", "://(\\w{20,})(?::x-oauth-basic)?@", match -> Values.looksRandom(match.group(1))),
            new Rule(
                    "sig= signature= key= key%3d token= appid=",
                    "(?i)(?:[?&#]|&amp;|\\\\u0026|%3F|%26)"
                            + "(?:[\\w-]*signature|sig|appid|(?:(?:api|access|app|auth|subscription)[_-]?)?(?:key|token))"
                            + "(?:=|%3D)([\\w%+/=.~:-]{7,}[\\w=-])",
                    match -> isKeyInAddress(match.group(1))));

    static final List<Rule> ALL = Stream.of(
                    DataTable.rows("tokens.tsv").stream().map(Rules::token),
                    BY_PROTOCOL.stream(),
                    Programs.rules().stream())
            .flatMap(rules -> rules)
            .toList();

    private Rules() {}

    /** Of a row of {@code tokens.tsv}. */
    private static Rule token(List<String> row) {
        boolean always = row.getFirst().equals("always");
        return new Rule(
                row.get(1),
                "(?:\\b|\\\\n|%3D|%20)(" + row.get(2) + ")",
                match -> always || Values.hasRandomRun(match.group(1)));
    }

    /** An address also has names, paths and numbers after {@code key=}. A long value that is none of these is a key. */
    private static boolean isKeyInAddress(String value) {
        boolean named = Stream.of(value.split("[-_./:+]|%\\p{XDigit}{2}|(?<=[a-z])(?=[A-Z][a-z]{2})"))
                .allMatch(part -> part.matches("[A-Za-z]?(?:[a-z]{0,14}|[A-Z]{0,14})\\d{0,8}"));
        return !Values.isPlaceholder(value) && !named && (value.length() >= 16 || isJumbled(value));
    }

    /** Whether digits turn up among the letters more than once, as they do in few names. */
    private static boolean isJumbled(String value) {
        return Values.hasRandomRun(value) || value.matches(".*\\d[A-Za-z]+\\d.*");
    }

    /** Not a placeholder, a word about secrets, or a port with what follows it. */
    static boolean isValue(String text) {
        return !Values.isPlaceholder(text) && !Values.isVocabulary(text) && !text.matches("(?s)\\d{1,5}[:/].*");
    }
}
