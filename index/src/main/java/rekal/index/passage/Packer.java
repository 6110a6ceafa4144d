package rekal.index.passage;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.Failures;
import rekal.capture.ledger.StoredCall;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.reader.OwnOutput;
import rekal.capture.redact.Redactor;

/**
 * Packs a session into passages. Packing is greedy, so when a session grows only its last passage can change, and packing
 * can go on from that passage's start.
 */
public final class Packer {
    public static final int MAX_CHARACTERS = 700;

    /** A phrase that crosses a cut is found if it reaches no further than this to either side. */
    private static final int SEAM = 80;

    private static final int EMBEDDED_PIECES_OF_A_TURN = 100;
    /** A longer pause ends a passage, so a time filter is never off by more than this. */
    private static final Duration PAUSE = Duration.ofMinutes(30);

    private static final List<String> BOUNDARIES = List.of("\n\n", "\n", ". ", "。", "; ", ", ", " ");

    private final List<Passage> passages = new ArrayList<>();
    private final List<Piece> pieces = new ArrayList<>();
    private final List<Piece> seams = new ArrayList<>();
    private Passage.Start start = Passage.Start.FIRST;
    private boolean embeddable;
    private int length;

    private Packer() {}

    /** Packs the turns from {@code from.item()} on. */
    public static List<Passage> turns(List<StoredTurn> turns, Passage.Start from) {
        Packer packer = new Packer();
        for (StoredTurn turn : turns) {
            String whole = Redactor.isPlaceholder(turn.content()) ? "" : OwnOutput.without(turn.content());
            List<String> texts = split(whole);
            List<String> gaps = gaps(whole, texts);
            for (int piece = turn.index() == from.item() ? from.piece() : 0; piece < texts.size(); piece++) {
                packer.add(
                        new Passage.Start(turn.index(), piece),
                        new Piece(
                                turn.index(),
                                PieceRole.of(turn.role()),
                                turn.time(),
                                texts.get(piece),
                                piece,
                                gaps.get(piece)),
                        piece < EMBEDDED_PIECES_OF_A_TURN);
                if (piece > 0) {
                    packer.seams.add(new Piece(
                            turn.index(),
                            PieceRole.of(turn.role()),
                            turn.time(),
                            seam(texts.get(piece - 1), texts.get(piece))));
                }
            }
        }
        return packer.finish();
    }

    private static List<String> gaps(String whole, List<String> pieces) {
        List<String> gaps = new ArrayList<>();
        int end = 0;
        for (String piece : pieces) {
            int start = whole.indexOf(piece, end);
            gaps.add(whole.substring(end, start));
            end = start + piece.length();
        }
        return gaps;
    }

    /** One for each note. It counts from the last statement that it cites, since it may tell what only that one said. */
    public static List<Passage> notes(List<StoredNote> notes) {
        List<Passage> passages = new ArrayList<>();
        for (StoredNote note : notes) {
            StoredNote.Citation last = Collections.max(
                    note.cites(),
                    Comparator.comparing(StoredNote.Citation::time, Comparator.nullsFirst(Comparator.naturalOrder())));
            Piece piece = new Piece(last.turn(), PieceRole.NOTE, last.time(), note.text(), passages.size(), "");
            passages.add(new Passage(new Passage.Start(passages.size(), 0), List.of(piece), true, List.of()));
        }
        return passages;
    }

    public static List<Passage> calls(List<StoredCall> calls) {
        Packer packer = new Packer();
        for (StoredCall call : calls) {
            // An agent reads and edits one file many times over.
            if (!OwnOutput.isQuestion(call.target())
                    && packer.pieces.stream().noneMatch(piece -> piece.text().equals(call.target()))) {
                packer.add(
                        new Passage.Start(call.order(), 0),
                        new Piece(call.turn(), PieceRole.TOOL, call.time(), call.target()),
                        false);
            }
        }
        return packer.finish();
    }

    /** Packs error lines: a passage for each failure, without the lines that an earlier one had. */
    public static List<Passage> diagnostics(List<Failures.Step> steps) {
        Packer packer = new Packer();
        Set<String> packed = new HashSet<>();
        for (Failures.Step step : steps) {
            step.diagnostics().stream()
                    .filter(packed::add)
                    .forEach(line -> packer.add(
                            Passage.Start.FIRST, new Piece(step.turn(), PieceRole.TOOL, step.time(), line), false));
            packer.finish();
        }
        return packer.finish();
    }

    private void add(Passage.Start at, Piece piece, boolean pieceEmbeddable) {
        if (!pieces.isEmpty()
                && (length + piece.text().length() > MAX_CHARACTERS
                        || isPause(pieces.getFirst().time(), piece.time()))) {
            finish();
        }
        start = pieces.isEmpty() ? at : start;
        pieces.add(piece);
        embeddable |= pieceEmbeddable;
        length += piece.text().length() + 1;
    }

    private static String seam(String before, String after) {
        return before.substring(Math.max(0, before.length() - SEAM)) + " "
                + after.substring(0, Math.min(SEAM, after.length()));
    }

    private static boolean isPause(@Nullable Instant before, @Nullable Instant after) {
        return before != null
                && after != null
                && Duration.between(before, after).abs().compareTo(PAUSE) > 0;
    }

    private List<Passage> finish() {
        if (!pieces.isEmpty()) {
            passages.add(new Passage(start, List.copyOf(pieces), embeddable, List.copyOf(seams)));
        }
        pieces.clear();
        seams.clear();
        embeddable = false;
        length = 0;
        return passages;
    }

    /** Splits at the strongest boundary in the second half of each window. */
    static List<String> split(String text) {
        List<String> pieces = new ArrayList<>();
        for (int from = 0; from < text.length(); ) {
            int to = text.length() - from <= MAX_CHARACTERS ? text.length() : boundary(text, from);
            String piece = text.substring(from, to).strip();
            if (!piece.isEmpty()) {
                pieces.add(piece);
            }
            from = to;
        }
        return pieces;
    }

    private static int boundary(String text, int from) {
        int half = from + MAX_CHARACTERS / 2;
        int limit = from + MAX_CHARACTERS;
        String window = text.substring(half, limit);
        for (String boundary : BOUNDARIES) {
            int at = window.lastIndexOf(boundary);
            if (at >= 0) {
                return half + at + boundary.length();
            }
        }
        return Character.isLowSurrogate(text.charAt(limit)) ? limit - 1 : limit;
    }
}
