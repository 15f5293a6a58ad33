package dev.bulkhead.job.read;

import dev.bulkhead.job.Connectors;
import dev.bulkhead.job.Role;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.plugin.Connector;
import dev.bulkhead.plugin.DatasourceProvider;
import dev.bulkhead.plugin.Transform;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Every key that a job file can hold, by the plugin that declares it. It never holds a job's own values. */
public record OptionCatalog(List<Plugin> plugins) {

    /** What a plugin is for. */
    public enum Kind {
        JOB,
        SOURCE,
        SINK,
        TRANSFORM,
        DATASOURCE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A plugin in one role. A transform's keys are those of its entry, and all others are given in full.
     *
     * @param common the keys that it has because of its kind
     */
    public record Plugin(Kind kind, String name, OptionRules common, OptionRules own) {
        public OptionRules all() {
            return common.and(own);
        }
    }

    public static OptionCatalog of(Connectors loaded) {
        List<Plugin> all = new ArrayList<>();
        all.add(new Plugin(
                Kind.JOB,
                "bulkhead",
                OptionRules.NONE,
                JobOptions.RULES
                        .and(new TopicOptions(loaded).rules())
                        .and(new ClusterOptions(loaded).rules())
                        .and(new TransformOptions(loaded).rules())));
        for (Connector connector : loaded.all()) {
            for (Role role : Role.values()) {
                if (role.suits(connector)) {
                    all.add(end(role, connector));
                }
            }
        }
        for (Transform transform : loaded.transforms()) {
            all.add(new Plugin(Kind.TRANSFORM, transform.name(), TransformOptions.COMMON, transform.options()));
        }
        for (DatasourceProvider provider : loaded.providers()) {
            all.add(new Plugin(
                    Kind.DATASOURCE, provider.name(), ProviderChoice.RULES, ProviderChoice.keysOf(provider)));
        }
        all.sort(Comparator.comparing(Plugin::kind).thenComparing(Plugin::name));
        return new OptionCatalog(List.copyOf(all));
    }

    private static Plugin end(Role role, Connector connector) {
        List<Option<?>> elsewhere = JobOptions.RULES.options().stream()
                .filter(option -> !option.key().startsWith(role.section() + "."))
                .toList();
        OptionRules common = JobOptions.RULES.without(elsewhere).without(LoginOptions.withheld(role, connector));
        return new Plugin(
                role == Role.SOURCE ? Kind.SOURCE : Kind.SINK,
                connector.name(),
                connector.hasUrl() ? common.with(LoginOptions.needsUrl(role)) : common,
                role.keysOf(connector));
    }

    public OptionCatalog ofKind(Kind kind) {
        return new OptionCatalog(
                plugins.stream().filter(plugin -> plugin.kind() == kind).toList());
    }

    /** Those with this name, in any case. */
    public OptionCatalog named(String name) {
        return new OptionCatalog(plugins.stream()
                .filter(plugin -> plugin.name().equalsIgnoreCase(name))
                .toList());
    }

    public List<String> names() {
        return plugins.stream().map(Plugin::name).distinct().toList();
    }
}
