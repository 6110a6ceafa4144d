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

    private static final Pattern NAME = Pattern.compile("[\\w$-]{1,48}(?:\\.\\w{1,32}){0,3}");

    /** A name that does not look like a program's may be anyone's text. */
    public Unknown {
        name = name.isEmpty() || NAME.matcher(name).matches() ? name : "*";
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
