package rekal.capture.reader;

import java.util.regex.Pattern;

/**
 * One thing in a transcript that a parser's {@link KindTable} does not account for. It has no words of the conversation.
 *
 * @param place the dotted path of the field that has the name, or of the object that lacks a field
 * @param name of the kind or the tool, as the agent gives it
 * @param missing the field that should be there, with its other names after {@code |}; else empty
 */
public record Unknown(Reason reason, String place, String name, String missing) {
    public enum Reason {
        /** A record or a part of a kind that is neither read nor left out on purpose. */
        KIND,
        /** A record or a part of a known kind, without the field that is read of it. */
        FIELD,
        /** A tool that is not known, and is given what an edit, a plan or a question is given. */
        TOOL,
        /** A known edit tool, without its lines or its file. */
        EDIT
    }

    /** A few words, each with a short number at most, or one number. A key, a hash or an id has more parts than that. */
    private static final Pattern NAME = Pattern.compile(
            "-|\\d{1,4}|[$_]?(?:(?:[A-Z]?[a-z]{1,20}+(?![a-z])|[A-Z]{1,20}(?=[A-Z][a-z]|[^A-Za-z]|$))(?:\\d{1,2}(?![\\dA-Za-z]))?[._-]{0,2}){1,7}");

    private static final int LONGEST_NAME = 64;

    /** A name that does not look like a program's may be anyone's text. */
    public Unknown {
        name = name.isEmpty() || (name.length() <= LONGEST_NAME && NAME.matcher(name).matches()) ? name : "*";
    }

    /** For the eyes of others. People name tools of their own, so an unknown one is masked as a key is. */
    public String publicDescription() {
        return reason == Reason.TOOL ? "the tool " + Shapes.masked(name) : description();
    }

    public String description() {
        String field = missing.split("\\|", 2)[0];
        return switch (reason) {
            case KIND -> place + "=" + name;
            case FIELD -> (place.isEmpty() ? "a record" : place) + " without " + field;
            case TOOL -> "the tool " + name;
            case EDIT -> "the edit " + name + " without " + field;
        };
    }
}
