package rekal.capture.git;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the subject that git or a host gave a merge commit says.
 *
 * @param branch the one that was merged
 * @param request the number of its pull request, or empty
 */
public record MergeSubject(String branch, String request) {
    /** GitHub's, git's own (which GitLab uses too), Bitbucket's and Gitea's. */
    private static final List<Pattern> FORMS = List.of(
            Pattern.compile(
                    "Merge pull request #(?<request>\\d+) (?:in \\S+ from |from (?:[^/\\s]+/)?)(?<branch>\\S+)"),
            Pattern.compile("Merge (?:branch '|remote-tracking branch '(?:[^/']+/)?)(?<branch>[^'\\s]+)'(?<request>)"),
            Pattern.compile("Merged in (?<branch>\\S+) \\(pull request #(?<request>\\d+)\\)"),
            Pattern.compile("Merge pull request '.*' \\(#(?<request>\\d+)\\) from (?<branch>\\S+)"));

    /** Empty for a subject that its author wrote. */
    public static Optional<MergeSubject> of(String subject) {
        return FORMS.stream()
                .map(form -> form.matcher(subject))
                .filter(Matcher::lookingAt)
                .findFirst()
                .map(found -> new MergeSubject(found.group("branch"), found.group("request")));
    }
}
