package dev.bulkhead.assist.privacy;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Says where a draft may use variables. A secret anywhere but in a login would end up in a table, a host's name or an
 * error, from which it can be read.
 */
record ReferenceRules(Given given, Redactor redactor) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{(?:(\\w++)}|[^}]*+}?+)");
    private static final Pattern SECRET_SLOT =
            Pattern.compile("(?:://[^\\s:/?@]*+:\\z)|([\\w.-]++)=[\"'{]?+(?:RAW\\()?+\\z");
    private static final Pattern OF_A_PROVIDER = Pattern.compile("(?i).*(?:ANTHROPIC|OPENAI|BEDROCK|BULKHEAD_MODEL).*");

    Stream<Doubt> of(Setting setting, Reach reach) {
        return Stream.concat(
                literalSecrets(setting, reach),
                REFERENCE.matcher(setting.text()).results().flatMap(reference -> reference(setting, reach, reference)));
    }

    private Stream<Doubt> literalSecrets(Setting setting, Reach reach) {
        List<String> secrets = new ArrayList<>();
        if (isSecretAsAWhole(setting, reach)) {
            secrets.add(setting.text());
        } else if (reach == Reach.DATABASE) {
            UrlSecrets.find(setting.text(), secret -> secrets.add(secret.value()));
        }
        return secrets.stream().allMatch(secret -> secret.isEmpty() || secret.contains("${"))
                ? Doubt.none()
                : Doubt.refusal("holds a secret as text; write a ${NAME} placeholder in its place");
    }

    private Stream<Doubt> reference(Setting setting, Reach reach, MatchResult reference) {
        String name = reference.group(1);
        boolean isLogin = isSecretAsAWhole(setting, reach) || isSecretSlot(setting, reach, reference);
        boolean isAddress = reach.isAddress() && reference.group().equals(setting.text());
        if (name == null) {
            boolean isFile = reference.group().startsWith("${file:");
            boolean asked = given.hasText(reference.group())
                    || (isFile && given.hasPhrase(reference.group().replaceAll("^\\$\\{file:|}$", "")));
            return asked && reference.group().lastIndexOf("${") == 0 && (isLogin || (isAddress && reach != Reach.PATH))
                    ? Doubt.none()
                    : Doubt.refusal("may only use plain ${NAME} placeholders, without a default and without file:");
        }
        Optional<String> value = redactor.variable(name);
        boolean isUrl = value.filter(text -> text.contains("://") || text.startsWith("jdbc:"))
                .isPresent();
        boolean isHook = reach == Reach.ENDPOINT && isAddress && (name.contains("URL") || name.startsWith("NOTIFY_TO"));
        if ((redactor.holds(name) || SecretNames.isSecretVariable(name))
                && !isLogin
                && !isHook
                && !isKeyId(name, reach)) {
            return Doubt.refusal("uses the secret ${" + name + "}, which belongs only in a password or a token");
        }
        if (isUrl && !isAddress) {
            return Doubt.refusal("uses ${" + name + "}, which can only be a whole address");
        }
        if (value.isEmpty() || given.hasVariable(name)) {
            return Doubt.none();
        }
        boolean foreign = OF_A_PROVIDER.matcher(name).matches()
                || (name.startsWith("AWS_") && !setting.key().contains(".s3."));
        return !foreign && (isLogin || isAddress || reach == Reach.USER || reach == Reach.PATH)
                ? Doubt.caution("uses ${" + name + "}, which is set here but which you did not name")
                : Doubt.refusal("uses the variable " + name + ", which the user did not name; leave it out");
    }

    /** Kafka's services hand out a user's name that they call an API key. */
    private boolean isKeyId(String name, Reach reach) {
        return reach == Reach.PROPERTY
                && name.endsWith("API_KEY")
                && given.hasVariable(name)
                && !OF_A_PROVIDER.matcher(name).matches();
    }

    private static boolean isSecretAsAWhole(Setting setting, Reach reach) {
        return reach == Reach.SECRET
                || ((reach == Reach.PROPERTY || reach == Reach.UNKNOWN) && SecretNames.isSecret(setting.key()));
    }

    private static boolean isSecretSlot(Setting setting, Reach reach, MatchResult reference) {
        if (reach != Reach.DATABASE && reach != Reach.ENDPOINT && reach != Reach.PROPERTY) {
            return false;
        }
        Matcher slot =
                SECRET_SLOT.matcher(setting.text()).region(Math.max(0, reference.start() - 300), reference.start());
        return slot.find()
                && (slot.group(1) == null
                        ? setting.text().startsWith("@", reference.end())
                        : SecretNames.isSecret(slot.group(1)));
    }
}
