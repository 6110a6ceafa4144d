package rekal.index.vector;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** How many of a snapshot's passages should have a vector, and how many do. */
@API(status = INTERNAL)
public record VectorCoverage(int passages, int embedded) {
    public int pending() {
        return passages - embedded;
    }
}
