package rekal.engine.notes;

import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.UserState;

/** Counts the tokens of today's calls, in all of the user's repositories. Any number of processes may count at once. */
public record NoteBudget(Repository repository) {
    private record Day(String date, long tokens) {}

    /** How many tokens a day may take. */
    public long limit() {
        OwnSetting.of(repository, "rekal.notesBudget");
        return repository.settings().notesBudget();
    }

    public long spent() {
        Json day = JsonText.parse(SafeFiles.read(file()));
        return day.text("date").equals(today().toString()) ? day.number("tokens") : 0;
    }

    /** When the count starts again. */
    Instant renewal() {
        return today().plusDays(1).atStartOfDay(repository.environment().zone()).toInstant();
    }

    /** Counts some tokens, unless the day would then have more than {@code most}. Returns whether it did. */
    boolean spend(long tokens, long most) {
        try (FileMutex.Held _ = state().lock()) {
            long total = spent() + tokens;
            if (total <= most) {
                UserState.writePrivately(file(), JsonText.write(new Day(today().toString(), total)));
            }
            return total <= most;
        }
    }

    private LocalDate today() {
        return LocalDate.now(repository.environment().zone());
    }

    private Path file() {
        return state().file("notes-spent");
    }

    private UserState state() {
        return new UserState(repository.environment().home());
    }
}
