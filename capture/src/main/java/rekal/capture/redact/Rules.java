package rekal.capture.redact;

import java.util.List;
import java.util.stream.Stream;

/** The secrets that can be told by their own shape, or by the protocol or program that takes them. */
final class Rules {
    private static final List<Rule> BY_SHAPE = List.of(
            // Model providers
            token("sk-", "sk-(?:ant|proj|or|svcacct|admin|lf)-[\\w-]{16,}"),
            random("sk-", "sk-[\\w-]{20,}"),
            random("gsk_ xai- pplx- r8_ hf_ nvapi-", "(?:gsk_|xai-|pplx-|r8_|hf_|nvapi-)[A-Za-z0-9]{30,}[\\w-]*"),
            // Clouds
            token("akia asia abia acca", "(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\\b"),
            token("aiza ya29. gocspx-", "AIza[\\w-]{30,}|ya29\\.[\\w.-]{20,}|GOCSPX-[\\w-]{20,}"),
            token("_v1_ dapi hvs. hvb.", "do[opr]_v1_[a-f0-9]{40,}|dapi[a-f0-9]{32}\\b|hv[sb]\\.[\\w-]{24,}"),
            token("tskey- age-secret-key-", "tskey-[a-z]+-[\\w-]{16,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
            // Code hosts and package registries
            token("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\\w{22,}"),
            token("glpat- gldt- glrt- glptt- atatt3", "gl(?:pat|dt|rt|ptt)-[\\w.-]{19,}\\w|ATATT3[\\w=-]{40,}"),
            token(
                    "npm_ pypi- dckr_pat_ rubygems_",
                    "npm_[A-Za-z0-9]{30,}|pypi-Ag[\\w-]{30,}|dckr_pat_[\\w-]{20,}|rubygems_[a-f0-9]{48}"),
            // Services
            token("xox xapp-", "xox[abeoprs]-[A-Za-z0-9-]{10,}|xapp-\\d-[A-Za-z0-9-]{10,}"),
            token("k_live_ k_test_ whsec_", "[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{20,}"),
            token("sg. shpat_ shpss_ shpca_", "SG\\.[\\w-]{16,}\\.[\\w-]{16,}|shp(?:at|ss|ca)_[a-fA-F0-9]{32}"),
            random(
                    "lin_api_ ntn_ sbp_ sb_secret_ sntrys_ sntryu_ glsa_ figd_ phx_ pmak-",
                    "(?:lin_api_|ntn_|sbp_|sb_secret_|sntry[su]_|glsa_|figd_|phx_|PMAK-)[\\w+/=-]{24,}"),
            token(":aa", "\\d{8,10}:AA[\\w-]{32,}"),
            new Rule(
                    "hooks.slack.com /webhooks/",
                    "(?:hooks\\.slack\\.com/(?:services|workflows|triggers)|discord(?:app)?\\.com/api/webhooks)"
                            + "/([\\w/-]{20,})",
                    _ -> true),
            // Protocols
            token("eyj", "eyJ[\\w-]{8,}\\.[\\w-]{2,}\\.[\\w.-]*[\\w-]|eyJ[\\w-]{8,}\\.eyJ[\\w-]{8,}"),
            new Rule("bearer", "(?i)\\bbearer\\s+([\\w.~+/-]{8,}=*)", match -> Values.looksRandom(match.group(1))),
            new Rule(
                    "authorization",
                    "(?i)authorization\\\\?[\"']?\\s*[:=,]\\s*\\\\?[\"']?(?:bearer|basic|token|bot|apikey)\\s+([\\w.~+/-]{6,}=*)",
                    match -> isValue(match.group(1))),
            new Rule(
                    "cookie:",
                    "(?i)\\bcookie:\\s*([\\w.-]+=[^\"'`]{8,})",
                    match -> !Values.isPlaceholder(match.group(1))),
            new Rule(
                    "://",
                    "://[^\\s/:\"'<>\\[]*:([^\\s/\"'<>]+|[^\\s@\"'<>]+)@[\\w\\[$]",
                    match -> isValue(match.group(1))),
            new Rule("@tcp( @unix(", "\\w:([^\\s\"'/]+)@(?:tcp|unix)\\(", match -> isValue(match.group(1))),
            new Rule("://", "://(\\w{20,})(?::x-oauth-basic)?@", match -> Values.looksRandom(match.group(1))),
            new Rule(
                    "sig= signature= ?key= &key=",
                    "(?i)[?&](?:[\\w-]*signature|sig|key)=([\\w%+/=-]{16,})",
                    match -> Values.looksRandom(match.group(1))));

    static final List<Rule> ALL =
            Stream.concat(BY_SHAPE.stream(), Programs.rules().stream()).toList();

    private Rules() {}

    private static Rule token(String triggers, String regex) {
        return new Rule(triggers, "(?:\\b|\\\\n|%3D|%20)(" + regex + ")", _ -> true);
    }

    /** For a prefix that ordinary names have too. */
    private static Rule random(String triggers, String regex) {
        return new Rule(triggers, "(?:\\b|\\\\n|%3D|%20)(" + regex + ")", match -> Values.hasRandomRun(match.group(1)));
    }

    /** Not a placeholder, a word about secrets, or a port with what follows it. */
    static boolean isValue(String text) {
        return !Values.isPlaceholder(text) && !Values.isVocabulary(text) && !text.matches("(?s)\\d{1,5}[:/].*");
    }
}
