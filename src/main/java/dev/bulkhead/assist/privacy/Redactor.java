package dev.bulkhead.assist.privacy;

import dev.bulkhead.job.Secrets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns secrets into <code>${NAME}</code> placeholders, and takes pasted row values out. A secret keeps its name for as
 * long as this object lives, and its value is stored nowhere else. For one thread.
 */
public final class Redactor {
    public static final int MAX_LENGTH = 1_000_000;

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{\\w{1,200}+}");
    private static final Pattern WITH_DEFAULT = Pattern.compile("(?s)(\\$\\{\\w++:-)(.*)}");

    private final Map<String, String> environment;
    private final Vault vault;

    /** The latest of what has passed as the user wrote it. */
    private final StringBuilder open = new StringBuilder();

    private boolean secretAskedFor;

    public Redactor(Map<String, String> environment) {
        this.environment = Map.copyOf(environment);
        this.vault = new Vault(this.environment);
    }

    /**
     * For all that a user types or pastes.
     *
     * @throws IllegalArgumentException if it is too long, or holds too many secrets
     */
    public String redact(String typed) {
        notice(typed);
        boolean isReply = secretAskedFor && SpokenSecrets.isBareSecret(typed.strip());
        return opened(isReply ? placeholderFor(typed.strip(), "password") : withoutSecrets(PastedRows.hide(typed)));
    }

    /** For a job file, which also loses its comments. It throws as {@link #redact} does. */
    public String redactJob(String yaml) {
        notice(yaml);
        return opened(new JobText(this).redact(yaml));
    }

    /**
     * For what Bulkhead, a catalog or a model wrote. Only known secrets and unmistakable shapes go, and nothing is
     * learnt, so such a text cannot declare a word secret.
     */
    public String conceal(String text) {
        return conceal(PastedRows.hideInErrors(text), true);
    }

    /** From now on, also hides the secrets that a job has at this moment. */
    public void know(Secrets secrets) {
        // A job takes all of an endpoint for a secret. One that the user wrote openly has to stay usable in drafts.
        secrets.values().stream().filter(value -> open.indexOf(value) < 0).forEach(vault::watch);
    }

    /** The environment and the secrets that the job uses, each escaped if the job has it in a URL. */
    public Map<String, String> environmentFor(String yaml) {
        Map<String, String> all = new HashMap<>(environment);
        for (Use use : Use.in(yaml)) {
            vault.held(use.name()).ifPresent(value -> all.put(use.name(), use.spell(value)));
        }
        return all;
    }

    /** The job's placeholders whose values will be gone when this command ends. */
    public List<String> held(String yaml) {
        return Use.in(yaml).stream()
                .map(Use::name)
                .distinct()
                .filter(this::holds)
                .toList();
    }

    /** The job's placeholders that would need one spelling in a URL, and another outside it. */
    List<String> spelledTwice(String yaml) {
        Map<String, String> chosen = environmentFor(yaml);
        return Use.in(yaml).stream()
                .filter(use -> vault.held(use.name())
                        .filter(value -> !use.spell(value).equals(chosen.get(use.name())))
                        .isPresent())
                .map(Use::name)
                .distinct()
                .toList();
    }

    void heard(String answer) {
        secretAskedFor = SpokenSecrets.asksForOne(answer);
    }

    private String opened(String text) {
        open.append(text).append('\n').delete(0, Math.max(0, open.length() - MAX_LENGTH));
        return text;
    }

    boolean holds(String name) {
        return vault.held(name).isPresent();
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name));
    }

    void notice(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("the text has more than " + MAX_LENGTH + " characters; shorten it");
        }
        vault.notice(text);
    }

    /** Instructions are full of short words, any of which may be somebody's password. */
    String concealInInstructions(String text) {
        return conceal(text, false);
    }

    String withoutSecrets(String text) {
        List<Finding> found = new ArrayList<>();
        Consumer<Finding> add = finding -> real(text, finding).ifPresent(found::add);
        UrlSecrets.find(text, add);
        TokenShapes.find(text, add);
        TokenShapes.guess(text, add);
        AssignedSecrets.find(text, add);
        SpokenSecrets.find(text, add);
        // Kept first, so that each is also found where nothing announces it.
        outermost(found).forEach(vault::keep);
        findKnown(text, true, found);
        return replace(text, found, vault::keep);
    }

    /** A value that is a secret as a whole. */
    String placeholderFor(String value, String label) {
        Finding whole = new Finding(0, value.length(), value, label);
        return replace(value, real(value, whole).stream().toList(), vault::keep);
    }

    private String conceal(String text, boolean evenCommon) {
        List<Finding> found = new ArrayList<>();
        // Bulkhead's own texts explain URLs by user:password@host.
        Consumer<Finding> add = finding -> real(text, finding)
                .filter(real -> !real.value().equalsIgnoreCase("password"))
                .ifPresent(found::add);
        UrlSecrets.find(text, add);
        TokenShapes.find(text, add);
        findKnown(text, evenCommon, found);
        return replace(text, found, secret -> vault.placeholder(secret.value()).orElse("***"));
    }

    private void findKnown(String text, boolean evenCommon, List<Finding> found) {
        BitSet placeholders = new BitSet();
        PLACEHOLDER.matcher(text).results().forEach(match -> placeholders.set(match.start(), match.end()));
        vault.find(text, evenCommon, known -> {
            if (!placeholders.get(known.start())
                    || !placeholders.get(known.end() - 1)
                    || known.value().contains("${")) {
                found.add(known);
            }
        });
    }

    /** A reference is no secret, but its default is. */
    private static Optional<Finding> real(String text, Finding finding) {
        Matcher reference = WITH_DEFAULT.matcher(text).region(finding.start(), finding.end());
        Finding inner = reference.matches() ? Finding.of(reference, 2, finding.label()) : finding;
        return Optional.of(inner).filter(secret -> !secret.value().isBlank() && !SecretNames.isStandIn(secret.value()));
    }

    private static List<Finding> outermost(List<Finding> found) {
        List<Finding> sorted = new ArrayList<>(found);
        sorted.sort(Comparator.comparingInt(Finding::start).thenComparingInt(finding -> -finding.end()));
        List<Finding> outermost = new ArrayList<>();
        int covered = 0;
        for (Finding finding : sorted) {
            if (finding.end() > covered) {
                outermost.add(finding);
                covered = finding.end();
            }
        }
        return outermost;
    }

    private static String replace(String text, List<Finding> found, Function<Finding, String> standIn) {
        StringBuilder shown = new StringBuilder();
        int done = 0;
        for (Finding finding : outermost(found)) {
            shown.append(text, done, Math.max(done, finding.start())).append(standIn.apply(finding));
            done = finding.end();
        }
        return shown.append(text, done, text.length()).toString();
    }
}
