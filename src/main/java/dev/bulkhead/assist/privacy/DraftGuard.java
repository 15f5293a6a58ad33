package dev.bulkhead.assist.privacy;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.InvalidJobException;
import dev.bulkhead.job.read.JobFile;
import dev.bulkhead.job.read.OptionCatalog;
import dev.bulkhead.option.Mistake;
import dev.bulkhead.option.Origin;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.seatunnel.SeaTunnelFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds a drafted job against what the user gave. A model may be wrong, or be led by a table's name, so a draft comes
 * here before it is validated: validation already reads files and variables.
 */
public final class DraftGuard {
    /**
     * What the guard makes of a draft.
     *
     * @param objections why the draft must not even be validated, in words for the model
     * @param cautions what the user has to see before anything connects
     */
    public record Verdict(List<Mistake> objections, List<Mistake> cautions) {
        public boolean mayConnect() {
            return objections.isEmpty() && cautions.isEmpty();
        }
    }

    private static final int MAX_SETTINGS = 20_000;
    private static final int MAX_VALUE = 16_384;

    private final Redactor redactor;
    private final Given given = new Given();
    private final AddressRules addresses = new AddressRules(given);
    private final ReferenceRules references;
    private final Set<Map.Entry<String, String>> usersOwn = new HashSet<>();

    /** Those that take a number, a switch or a choice. */
    private final Set<String> closedKeys;

    public DraftGuard(Redactor redactor, Connectors connectors) {
        this.redactor = redactor;
        this.references = new ReferenceRules(given, redactor);
        this.closedKeys = OptionCatalog.of(connectors).plugins().stream()
                .flatMap(plugin -> (plugin.kind() == OptionCatalog.Kind.TRANSFORM
                                ? plugin.all().under("transforms")
                                : plugin.all())
                        .options().stream())
                .filter(option -> option.type() instanceof ScalarType<?> type
                        && !(type instanceof ScalarType.Text || type instanceof ScalarType.Syntax<?>))
                .map(option -> option.key())
                .collect(Collectors.toSet());
    }

    /** Takes in redacted text that the user wrote. Nothing from a catalog or a model may come here. */
    public void given(String text) {
        redactor.notice(text);
        given.add(text);
    }

    /** Takes in the user's own redacted job file, whose values may stay under their keys. */
    public void givenJob(String yaml) {
        redactor.notice(yaml);
        try {
            for (Setting setting : Setting.in(JobFile.values(yaml))) {
                usersOwn.add(Map.entry(setting.key(), setting.text()));
                given.add(setting);
            }
        } catch (InvalidJobException broken) {
            given.add(yaml);
        }
    }

    public Verdict inspect(String yaml) {
        List<Setting> settings;
        try {
            settings = Setting.in(JobFile.values(yaml));
        } catch (InvalidJobException e) {
            return new Verdict(e.mistakes(), List.of());
        }
        if (SeaTunnelFile.recognises(Path.of("draft"), yaml)) {
            return refused(
                    "once saved, this would be read as a SeaTunnel file; write plain YAML with source: and sink:");
        }
        if (settings.size() > MAX_SETTINGS
                || settings.stream().anyMatch(setting -> setting.text().length() > MAX_VALUE)) {
            return refused(
                    "a draft may have " + MAX_SETTINGS + " values of up to " + MAX_VALUE + " characters; use globs");
        }
        List<Mistake> objections = new ArrayList<>();
        List<Mistake> cautions = new ArrayList<>();
        for (Setting setting : settings) {
            Stream.concat(doubts(setting), strayPassword(setting, settings))
                    .distinct()
                    .forEach(doubt -> (doubt.refused() ? objections : cautions)
                            .add(new Mistake(setting.origin(), setting.key() + " " + doubt.reason())));
        }
        redactor.spelledTwice(yaml)
                .forEach(name -> objections.add(new Mistake(
                        Origin.NOWHERE,
                        "${" + name + "} stands both in a URL and outside one; use it under password: only")));
        return new Verdict(List.copyOf(objections), List.copyOf(cautions));
    }

    private Stream<Doubt> doubts(Setting setting) {
        if (usersOwn.contains(Map.entry(setting.key(), setting.text()))) {
            return Doubt.none();
        }
        Reach reach = Reach.of(setting.key());
        // A reference that is a whole address is judged as a reference.
        boolean isReference = reach.isAddress() && setting.text().matches("\\$\\{[^}]*+}");
        return Stream.concat(references.of(setting, reach), isReference ? Doubt.none() : reached(setting, reach));
    }

    private Stream<Doubt> reached(Setting setting, Reach reach) {
        String text = setting.text();
        String sql = "is SQL that the model wrote, and that the server will run: " + text;
        return switch (reach) {
            case DATABASE -> addresses.database(text);
            case BROKERS -> addresses.brokers(text);
            case ENDPOINT -> addresses.endpoint(text);
            case PATH -> addresses.path(text);
            case PROPERTY -> addresses.parameter(setting.key().split("\\.properties\\.", 2)[1] + "=" + text);
            case CODE ->
                isAskedFor(setting)
                        ? Doubt.none()
                        : Doubt.refusal("loads code that the user did not ask for; leave it out");
            case LISTENER ->
                unless(
                        text.equals("127.0.0.1") || text.equals("localhost") || given.hasPhrase(text),
                        "lets other machines connect, at " + text);
            case DATASOURCE -> unless(given.hasWord(text), "is " + text + ", a datasource that you did not name");
            case MACHINE_KEYS -> unless(text.equals("false"), "uses this machine's own AWS credentials");
            case REMOVAL ->
                unless(text.equalsIgnoreCase("NONE"), "takes files away from the source once they are read");
            case CONDITION -> unless(SqlRules.onlyCompares(text), sql);
            case SQL_TYPE -> unless(SqlRules.onlyNamesAType(text), sql);
            case SQL -> Doubt.caution(sql);
            case SECRET, USER, NOTHING -> Doubt.none();
            case UNKNOWN ->
                unless(
                        closedKeys.contains(setting.key()) || given.hasPhrase(text) || Setting.isVariable(text),
                        "is " + text + ", and what that reaches is not known");
        };
    }

    private boolean isAskedFor(Setting setting) {
        return setting.key().startsWith("camel")
                ? given.hasWord(setting.key().replaceFirst("^camel\\.", "")) && given.hasPhrase(setting.text())
                : setting.text().contains(".") && given.hasPhrase(setting.text());
    }

    /** One server could keep the password of another. */
    private Stream<Doubt> strayPassword(Setting setting, List<Setting> job) {
        Reach reach = Reach.of(setting.key());
        if (!setting.text().contains("${")
                || (reach != Reach.SECRET && reach != Reach.DATABASE && reach != Reach.PROPERTY)) {
            return Doubt.none();
        }
        List<String> servers = job.stream()
                .filter(other -> other.key().equals(setting.section() + ".url"))
                .flatMap(url -> ServerUrl.parse(url.text()).stream())
                .flatMap(url -> url.servers().stream())
                .toList();
        return Use.in(setting.text()).stream()
                .map(use -> "${" + use.name() + "}")
                .filter(password ->
                        given.belongsElsewhere(password, servers.isEmpty() ? List.of(setting.key()) : servers))
                .flatMap(password -> unless(
                        usersOwn.contains(Map.entry(setting.key(), setting.text())),
                        "uses " + password + ", which you gave for another server"));
    }

    private static Stream<Doubt> unless(boolean harmless, String caution) {
        return harmless ? Doubt.none() : Doubt.caution(caution);
    }

    private static Verdict refused(String reason) {
        return new Verdict(List.of(new Mistake(Origin.NOWHERE, reason)), List.of());
    }
}
