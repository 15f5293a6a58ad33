package dev.bulkhead.assist.privacy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The addresses, names and variables that the user has written. Past its limit it learns no more, and so allows no more. */
final class Given {
    private static final int MAX_CHARACTERS = 2_000_000;
    private static final Set<String> USUAL_PORTS = Set.of("5432", "3306", "9092");
    private static final Pattern PHRASE = Pattern.compile("[^\\s\"'`<>]++");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\w]++(?:[.-][\\p{L}\\w]++)*+");
    private static final Pattern URL = Pattern.compile("(?i)(?<![a-z])(?:jdbc:|[a-z][a-z0-9]{0,20}+://).*+");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{?+(\\w++)|(?<!\\w)([A-Z][A-Z0-9_]++)(?!\\w)");
    private static final Pattern SERVER =
            Pattern.compile("(?<![\\p{L}\\w.-])" + ServerUrl.HOST + ":[0-9]{2,5}+(?!\\w)");
    private static final Pattern HOST =
            Pattern.compile("(?i)(?:\\b(?:pg)?host(?:name)?|\\bservers?|\\bbrokers?|(?<!\\S)-h)"
                    + "(?: is)?+[ =:]{1,3}+(" + ServerUrl.HOST + ")(?![\\w:])"
                    + "|\\b(?:at|on) ([\\w-]{1,63}+(?:\\.[\\w-]{1,63}+)++)(?!:)"
                    + "|(?<![\\w./@-])(localhost|[0-9]{1,3}+(?:\\.[0-9]{1,3}+){3}+)(?![\\w:/-]|\\.\\w)");
    private static final Pattern PORT = Pattern.compile("(?i)(?:port(?: is)?+|(?<!\\S)-p)[ =:]{0,3}+([0-9]{2,5}+)");

    private final StringBuilder all = new StringBuilder();
    private final Set<String> phrases = new HashSet<>();
    private final Set<String> words = new HashSet<>();
    private final Set<String> variables = new HashSet<>();
    private final Set<String> servers = new HashSet<>();
    private final Set<String> hosts = new HashSet<>();
    private final Set<String> ports = new HashSet<>();
    private final Map<String, Set<String>> serversByPassword = new HashMap<>();

    void add(String text) {
        if (all.length() + text.length() > MAX_CHARACTERS) {
            return;
        }
        all.append(text).append('\n');
        PHRASE.matcher(text).results().forEach(phrase -> addPhrase(phrase.group()));
        WORD.matcher(text).results().forEach(word -> words.add(word.group().toLowerCase(Locale.ROOT)));
        VARIABLE.matcher(text).results().forEach(name -> variables.add(found(name)));
        SERVER.matcher(text)
                .results()
                .forEach(server -> servers.add(server.group().toLowerCase(Locale.ROOT)));
        HOST.matcher(text)
                .results()
                .forEach(host -> hosts.add(found(host).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "")));
        PORT.matcher(text).results().forEach(port -> ports.add(port.group(1)));
    }

    /** A value of the user's own file, which may hold spaces and quotes. */
    void add(Setting setting) {
        add(setting.text());
        if (Reach.of(setting.key()) == Reach.BROKERS) {
            Stream.of(setting.text().split(",", -1))
                    .forEach(broker -> servers.add(ServerUrl.withPort(broker.strip(), 9092)));
        }
    }

    /** Whether the user wrote just this, and not merely something that starts with it. */
    boolean hasPhrase(String text) {
        return phrases.contains(text) || phrases.contains(text + "/") || phrases.contains(text.replaceFirst("/$", ""));
    }

    boolean hasPhraseThat(Predicate<String> test) {
        return phrases.stream().anyMatch(test);
    }

    boolean hasText(String text) {
        return all.indexOf(text) >= 0;
    }

    boolean hasWord(String word) {
        return words.contains(word.toLowerCase(Locale.ROOT));
    }

    boolean hasVariable(String name) {
        return variables.contains(name);
    }

    boolean hasServer(String host, String port) {
        return servers.contains(host + ":" + port) || (hosts.contains(host) && fitsLoneHost(port));
    }

    /** Whether the port goes with a host that was named without one. */
    boolean fitsLoneHost(String port) {
        return ports.contains(port) || USUAL_PORTS.contains(port) || Setting.isVariable(port);
    }

    /** Whether the placeholder came in the URLs of other servers only. */
    boolean belongsElsewhere(String password, List<String> used) {
        Set<String> own = serversByPassword.get(password);
        return own != null && !own.containsAll(used);
    }

    private void addPhrase(String typed) {
        String phrase = typed.replaceFirst("^\\(", "").replaceFirst("\\)?[.,;:!?]?$", "");
        phrases.add(typed);
        phrases.add(phrase);
        phrases.add(phrase.substring(phrase.indexOf('=') + 1));
        Matcher url = URL.matcher(phrase);
        if (url.find()) {
            phrases.add(url.group());
            ServerUrl.parse(url.group()).ifPresent(this::addServers);
        }
    }

    private void addServers(ServerUrl url) {
        servers.addAll(url.servers());
        Stream.concat(
                        Stream.of(url.password()),
                        url.parameters().stream().map(pair -> pair.replaceFirst("^password=", "")))
                .filter(Setting::isVariable)
                .forEach(password -> serversByPassword
                        .computeIfAbsent(password, any -> new HashSet<>())
                        .addAll(url.servers()));
    }

    private static String found(MatchResult match) {
        int group = 1;
        while (match.group(group) == null) {
            group++;
        }
        return match.group(group);
    }
}
