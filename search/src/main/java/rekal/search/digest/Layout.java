package rekal.search.digest;

import rekal.capture.session.Titles;
import rekal.capture.text.Markdown;
import rekal.capture.text.Terminal;
import rekal.search.standing.Standing;

/** How a page sets its parts. Users' text stays text in both. */
enum Layout {
    PLAIN,
    MARKDOWN;

    String shown(String text) {
        return this == MARKDOWN
                ? Markdown.paragraph(text)
                : Terminal.safe(Titles.oneLine(text)).replace("`", "");
    }

    /** {@code shown} has been prepared already. */
    String heading(String shown) {
        return this == MARKDOWN ? "\n### " + shown + "\n\n" : "\n" + shown + "\n";
    }

    /** What follows a line's words. Empty if they can be taken as they are. */
    String mark(Standing standing) {
        return standing.warning()
                .map(warning -> this == MARKDOWN ? " — **" + shown(warning) + "**" : " [" + shown(warning) + "]")
                .orElse("");
    }

    String headingOf(PieceOfWork piece) {
        return shown(piece.heading()) + mark(piece.standing());
    }
}
