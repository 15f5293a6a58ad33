package dev.bulkhead.job.read;

import dev.bulkhead.engine.letters.Lookup;
import dev.bulkhead.job.WebAddress;
import dev.bulkhead.option.Condition;
import dev.bulkhead.option.Option;
import dev.bulkhead.option.OptionRules;
import dev.bulkhead.option.Options;
import dev.bulkhead.option.Rule;
import dev.bulkhead.option.ScalarType;
import dev.bulkhead.plugin.DatasourceProvider;
import java.net.URL;
import java.time.Duration;
import java.util.Map;

/** Datasources from a web service, which answers a {@code GET} for each with a JSON object. */
public final class HttpProvider implements DatasourceProvider {

    static final String PLACEHOLDER = "${name}";
    static final String AUTHORIZATION = "Authorization";

    private static final String URL_FORM = "an http:// or https:// URL with " + PLACEHOLDER + " after its host";

    static final Option<String> URL = Option.of(
                    "url", new ScalarType.Syntax<>(URL_FORM, HttpProvider::url), "Where to ask for a datasource.")
            .withPlaceholders("name")
            .asSecret();
    static final Option<String> TOKEN = Option.of(
                    "token",
                    new ScalarType.Text("[!-~]{1,16384}", "up to 16,384 ASCII characters without spaces"),
                    "Sent with every request.")
            .asSecret();
    static final Option<String> TOKEN_HEADER = Option.of(
                    "token_header",
                    new ScalarType.Text(
                            "(?i)(?!(connection|content-length|expect|host|upgrade)$)[a-z][a-z0-9_-]{0,99}",
                            "the name of an HTTP header"),
                    "The header that holds the token. `Authorization` has `Bearer` in front of it.")
            .orElse(AUTHORIZATION);
    static final Option<String> FIELD = Option.text(
            "field", "Where in the answer the login is, such as `data.data`. By default it is the whole answer.");
    static final Option<Duration> TIMEOUT = Option.of(
                    "timeout", new ScalarType.Span("10ms", "1m"), "How long a request may take, with its whole answer.")
            .orElse("10s");

    @Override
    public String name() {
        return "http";
    }

    @Override
    public OptionRules options() {
        return OptionRules.of(URL, TOKEN, TOKEN_HEADER, FIELD, TIMEOUT)
                .with(new Rule.Required(URL), new Rule.OnlyWhen(TOKEN_HEADER, new Condition.Given(TOKEN)));
    }

    @Override
    public Lookup configure(Options options, Map<String, String> environment) {
        return new HttpLookup(options);
    }

    private static String url(String typed) {
        String url = typed.strip();
        boolean valid = url.length() <= DatabaseUrl.MAX_LENGTH
                && url.matches("https?://[^/?#{]++[/?][^#]*+")
                && url.contains(PLACEHOLDER)
                && WebAddress.isValid(url.replace(PLACEHOLDER, "name"));
        if (!valid) {
            throw new IllegalArgumentException("must be " + URL_FORM);
        }
        return url;
    }
}
