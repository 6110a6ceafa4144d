package rekal.search.why;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DeclarationsTest {
    @Test
    void aDeclarationIsKnownByItsShape() {
        assertThat(List.of(
                        "  Map<String, List<Integer>> load(Path file) throws IOException {",
                        "  private static <T> T[] load(",
                        "  public Task<int> load(Dictionary<string, int> known,",
                        "static const char *load(void)",
                        "std::string Store::load(const Key& key) const {",
                        "  async load(key: string): Promise<void> {",
                        "func (s *Store) load(key string) error {",
                        "  private static final Duration load = Duration.ZERO;",
                        "const load time.Duration = 5"))
                .allMatch(line -> Declarations.declares(line, "load"));
    }

    @Test
    void aCallOrATypeOfAValueIsNone() {
        assertThat(List.of(
                        "    entries: load(key),",
                        "    first, load(key),",
                        "    elif load(key):",
                        "    puts load(key)",
                        "    ready and load()",
                        "export default load({",
                        "    This is what load() is for",
                        "  static final load FIRST = first();",
                        "<div load=\"lazy\">"))
                .noneMatch(line -> Declarations.declares(line, "load"));
    }
}
