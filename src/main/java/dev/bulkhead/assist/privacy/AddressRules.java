package dev.bulkhead.assist.privacy;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Holds a draft's servers, endpoints, folders and driver settings against those that the user gave. */
record AddressRules(Given given) {
    private static final String INSTEAD =
            "; use exactly what the user wrote, or else a placeholder such as ${SOURCE_URL}";
    private static final Pattern BROKER = Pattern.compile(ServerUrl.HOST + "(?::" + ServerUrl.PORT + ")?+");
    private static final Pattern LOCAL_H2 =
            Pattern.compile("jdbc:h2:(?:mem:\\w*+|(?:file:)?+((?:\\.{1,2}|~)?+/(?!/)[\\w./-]++))");
    private static final Pattern ORIGIN = Pattern.compile("https?://[\\w.-]++(?::[0-9]{1,5}+)?+(?=/|$)");

    /** Drivers have settings that load classes, read files, run SQL and name other hosts. These do not, nor weaken TLS. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(?i)ssl[_-]?mode=(?:require|required|verify[_-](?:ca|full|identity))|ssl=true"
                    + "|(?:user|application_?name|currentSchema|(?:connect|socket|login)_?timeout|tcpKeepAlive|scope"
                    + "|client\\.id|compression\\.type|linger\\.ms|batch\\.size|max\\.request\\.size)=[\\w.${}-]*+"
                    + "|password=\\$\\{\\w++}|security\\.protocol=(?:SASL_)?SSL|sasl\\.mechanism=(?:PLAIN|SCRAM-SHA-(?:256|512))"
                    + "|sasl\\.jaas\\.config=org\\.apache\\.kafka\\.common\\.security\\.(?:plain\\.Plain|scram\\.Scram)LoginModule"
                    + "\\s++required\\s++username=[\"']?[\\w.@${}-]++[\"']?\\s++password=[\"']?\\$\\{\\w++}[\"']?\\s*+;");

    Stream<Doubt> database(String url) {
        if (given.hasPhrase(url)) {
            return Doubt.none();
        }
        Optional<ServerUrl> plain = ServerUrl.parse(url);
        if (plain.isPresent()) {
            return Stream.of(
                            plain.get().servers().stream().flatMap(this::server),
                            plain.get().parameters().stream().flatMap(this::parameter),
                            databaseName(plain.get().database()))
                    .flatMap(doubts -> doubts);
        }
        Matcher local = LOCAL_H2.matcher(url);
        if (local.matches()) {
            return local.group(1) == null ? Doubt.none() : path(local.group(1));
        }
        // Nothing is known of another driver's URLs, so one may only lose parameters.
        List<String> parts = parts(url);
        return given.hasPhraseThat(phrase -> phrase.startsWith(parts.get(0))
                        && parts(phrase).get(0).equals(parts.get(0))
                        && parts(phrase).containsAll(parts))
                ? Doubt.none()
                : Doubt.refusal("is a URL that the user did not give" + INSTEAD);
    }

    Stream<Doubt> brokers(String list) {
        return Stream.of(list.split(",", -1))
                .map(String::strip)
                .flatMap(broker -> BROKER.matcher(broker).matches()
                        ? server(ServerUrl.withPort(broker, 9092))
                        : Doubt.refusal("must be host:port, as the user gave it"));
    }

    Stream<Doubt> endpoint(String uri) {
        if (given.hasPhrase(uri)) {
            return Doubt.none();
        }
        Matcher origin = ORIGIN.matcher(uri);
        return origin.lookingAt()
                        && !uri.contains("{{")
                        && given.hasPhraseThat(phrase -> (phrase + "/").startsWith(origin.group() + "/"))
                ? Doubt.caution("is " + uri + ", which is not quite the address that you gave")
                : Doubt.refusal(
                        "is an address that the user did not give; use exactly what the user wrote, or leave it out");
    }

    Stream<Doubt> path(String path) {
        if (given.hasPhrase(path)
                || given.hasPhrase(path.replaceFirst("^\\./", ""))
                || (!path.contains("..") && given.hasPhraseThat(folder -> isBeneath(path, folder)))) {
            return Doubt.none();
        }
        boolean remote = path.contains("://") || path.startsWith("//") || path.startsWith("\\\\");
        return remote && !(path.startsWith("s3://") && given.hasWord(path.split("/", -1)[2]))
                ? Doubt.refusal("is a remote place that the user did not give" + INSTEAD)
                : Doubt.caution("is " + path + ", a place that you did not name");
    }

    /** A driver's setting, as {@code name=value}. */
    Stream<Doubt> parameter(String pair) {
        String[] parts = pair.split("=", 2);
        boolean allowed = HARMLESS.matcher(pair).matches()
                || given.hasPhraseThat(phrase -> parts(phrase).contains(pair))
                || (parts.length == 2 && given.hasWord(parts[0]) && given.hasPhrase(parts[1]));
        return allowed
                ? Doubt.none()
                : Doubt.refusal("has the driver's setting " + parts[0] + ", which the user did not give; leave it out");
    }

    private Stream<Doubt> server(String server) {
        String host = server.substring(0, server.lastIndexOf(':'));
        String port = server.substring(server.lastIndexOf(':') + 1);
        if (given.hasServer(host, port) || (Setting.isVariable(host) && given.fitsLoneHost(port))) {
            return Doubt.none();
        }
        return isMentioned(host) && given.hasWord(host) && given.fitsLoneHost(port)
                ? Doubt.caution("takes " + host + " for a server's name")
                : Doubt.refusal("names " + server + ", an address that the user did not give" + INSTEAD);
    }

    /** "From db1" names a server, whereas "to warehouse" names what is on one. */
    private boolean isMentioned(String host) {
        if (host.contains(".")) {
            return given.hasPhrase(host);
        }
        List<String> leads = host.matches(".*[0-9].*") ? List.of("on", "at", "from", "to") : List.of("on", "at");
        return leads.stream().anyMatch(lead -> given.hasText(lead + " " + host));
    }

    private Stream<Doubt> databaseName(String name) {
        return name.isEmpty() || Setting.isVariable(name) || given.hasWord(name)
                ? Doubt.none()
                : Doubt.caution("names the database " + name + ", which you did not mention");
    }

    private static boolean isBeneath(String path, String folder) {
        return folder.indexOf('/') >= 0
                && !folder.matches("\\w*+:?+/++")
                && path.startsWith(folder.endsWith("/") ? folder : folder + "/");
    }

    private static List<String> parts(String url) {
        return List.of(url.split("[?&;]", -1));
    }
}
