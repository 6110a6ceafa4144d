package rekal.engine.copy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.UserState;

/**
 * The part of a clone's sharing state for one remote that outlasts the clone: the id of its ref, its last pack, and the
 * rows that it has sent. A copy keeps it, so that the next clone can still take back what was shared.
 *
 * @param folder in a store's or a copy's folder of shares, named by the hash of the remote's address
 */
public record SharedRef(Path folder) {
    private static final String STATE = "state";

    private Json state() {
        return JsonText.parse(SafeFiles.read(folder.resolve(STATE)));
    }

    /** In a copy, the stamp of the user's list of forgotten records at the last push. Empty if that is not known. */
    public String forgottenStamp() {
        return state().text("forgotten");
    }

    /** Its folder in another folder of shares. */
    public Path placeIn(Path shares) {
        return shares.resolve(folder.getFileName());
    }

    /**
     * Writes it there with some further fields, unless it has no pack yet. The remote's address is not among the fields
     * that are copied, as it may have a password in it.
     */
    public void copyTo(Path shares, Map<String, Object> further) {
        Json state = state();
        if (state.get("tip").text("commit").isEmpty()) {
            return;
        }
        Path target = SafeFiles.createFolder(placeIn(shares));
        for (String name : List.of("sent", "withdrawn", "named", "abridged", "former")) {
            try {
                Path rows = folder.resolve(name);
                byte[] bytes = Files.exists(rows) ? Files.readAllBytes(rows) : new byte[0];
                SafeFiles.replace(target.resolve(name), bytes, CopyFolder.OWNER_ONLY);
            } catch (IOException cause) {
                throw RekalException.cannot("read " + folder, cause);
            }
        }
        Map<String, @Nullable Object> fields =
                Json.object("id", state.text("id"), "tip", state.get("tip"), "rules", state.number("rules"));
        fields.putAll(further);
        UserState.writePrivately(target.resolve(STATE), JsonText.write(fields) + "\n");
    }
}
