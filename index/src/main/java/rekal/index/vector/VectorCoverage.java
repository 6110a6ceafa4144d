package rekal.index.vector;

/** How many of a snapshot's passages should have a vector, and how many do. */
public record VectorCoverage(int passages, int embedded) {
    public int pending() {
        return passages - embedded;
    }
}
