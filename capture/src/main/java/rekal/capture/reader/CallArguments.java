package rekal.capture.reader;

import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;

/** Tells by a call's name and arguments whether it writes a file, or has words for the conversation. */
final class CallArguments {
    private static final Pattern EDITOR = Pattern.compile("(?:multi|over|re)?(?:edit|write|patch|replace)(?:s|r|or|file)?");
    private static final Pattern FILE = Pattern.compile("(?i).*(?:path|(?<!pro)file|file_?name|uri)");
    private static final Pattern LINES = Pattern.compile(
            "(?i)(?:new|replace|code|file)\\w*?(?:str|string|text|content|source|code|lines|edit)|contents?|code|text|lines|diff|patch"
                    + "|edits|changes|hunks|replacement\\w*");
    private static final Pattern PATCH = Pattern.compile("\\*\\*\\* (?:Add|Update|Delete) File: ");

    /** A command with a here-document, or with text that it sends to a file. */
    private static final Pattern WRITING_COMMAND = Pattern.compile("<<|(?:echo|printf) [^\\n]{0,400}?['\"] *>");

    private static final int DEPTH = 2;

    private CallArguments() {}

    /** Some agents write them as JSON in a string. */
    static Json parsed(Json arguments) {
        Json parsed = arguments.text().startsWith("{") ? JsonText.parse(arguments.text()) : Json.ABSENT;
        return parsed.isPresent() ? parsed : arguments;
    }

    static boolean isPatch(String text) {
        return text.contains("*** ") && PATCH.matcher(text).find();
    }

    static boolean matter(String tool, Json arguments) {
        return isPatch(arguments.text())
                || arguments.get("plan").isText()
                || !arguments.get("questions").items().isEmpty()
                || WRITING_COMMAND.matcher(arguments.text("command")).find()
                || isEdit(arguments, () -> isNamedLikeEditor(tool), DEPTH);
    }

    /** By whole words, since "dispatch" and "credit" are no editors. */
    private static boolean isNamedLikeEditor(String tool) {
        return Shapes.wordsOf(tool).stream().anyMatch(EDITOR.asMatchPredicate());
    }

    /** A tool that is named like an editor needs only a file, since its lines may be kept elsewhere. */
    private static boolean isEdit(Json arguments, BooleanSupplier namedSo, int depth) {
        boolean file = false;
        boolean lines = false;
        for (Map.Entry<String, Json> field : arguments.fields().entrySet()) {
            Json value = field.getValue();
            if (isPatch(value.text())
                    || (depth > 1 && value.items().stream().anyMatch(item -> isEdit(item, namedSo, depth - 1)))) {
                return true;
            }
            file |= value.isText() && FILE.matcher(field.getKey()).matches();
            lines |= (value.isText() || value.items().stream().anyMatch(Json::isObject))
                    && LINES.matcher(field.getKey()).matches();
        }
        return file && (lines || namedSo.getAsBoolean());
    }
}
