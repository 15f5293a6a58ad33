package dev.bulkhead.assist.privacy;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds "the password is X" and its like, and leaves "mask the password column" alone. */
final class SpokenSecrets {
    private static final String NOUN =
            "(?<![\\p{L}\\w$./{-])(pass(?:word|wd|phrase|wort)?s?+|pwd?|secret(?: access)?(?: key)?"
                    + "|token|(?:api|access)[ _-]?key|credentials?|kennwort|mot de passe|contraseña|senha|parola|şifre|пароль)"
                    + "(?![\\p{L}\\w])";
    private static final String OWNER =
            "(?: (?:for|of|on|to|at|there|here|too)(?: (?!is |was |are )\\S{1,200}+){0,4}?)??";
    private static final String VERB =
            "(?:(?: (?:is|was|are|being|should be|will be|equals|ist|lautet|est|es|é|è)|['’]s)(?: now| still| just| also| set to)?+:?+| (?:changed |set )?to|:|,? (?:which|it) is| [-–—=])";
    private static final Pattern STATED = Pattern.compile("(?iu)" + NOUN + OWNER + VERB + "\\s{1,10}+");
    private static final Pattern BESIDE = Pattern.compile("(?iu)" + NOUN + " {1,10}+");
    private static final Pattern BEFORE =
            Pattern.compile("(?iu)(?<!\\S)(\\S{4,200}+) (?:is|as) (?:the|my|its|our) (?:\\w{1,30}+ )??" + NOUN);
    private static final Pattern PAIR = Pattern.compile(
            "(?i)\\b(?:log ?in(?: is| as| with)?|credentials(?: are)?|user(?:name)?|connect as):? [\\w.-]{1,64}+(?: ?/ ?|:)(?![/\\s])");
    private static final Pattern RENAMING =
            Pattern.compile("(?i)\\brenam(?:(?!\\b(?:(?:re)?set|chang|updat)|[.;] ).)*+\\z");
    private static final Pattern MENTION = Pattern.compile("(?iu)" + NOUN);
    private static final Pattern ABOUT_COLUMNS = Pattern.compile("(?i)\\b(?:column|mask)");
    private static final Pattern NO_SECRET = Pattern.compile(
            "(?i:y|n|yes|ok|okay|sure|skip)[.!]?|/[a-z]++|\\$?[A-Z]++_[A-Z_]++|.*(?:\\$\\{|jdbc:|(?i:password)=).*");
    private static final Pattern LOGIN = Pattern.compile(
            "(?i)(?:\\b(?:with|using|use)(?: the)?|\\b(?:user|username|login|as):? \\S++(?: and| with)?(?: the)?|[,(]) ?\\z");
    private static final Pattern NAME =
            Pattern.compile("[\\p{L}*][\\p{Ll}_.*-]*+[:?!)]?+|\\p{Lu}++(?:_\\p{Lu}++)++|\\W++|\\S*://.*");
    private static final Set<String> ORDINARY =
            Set.of(("a an the and or but not no none in on at of for from to with without as by is"
                            + " was are be it its this that these those my our your their same also too only all both each every everywhere"
                            + " wrong right correct incorrect invalid valid expired missing empty blank unknown required needed optional"
                            + " set unset stored kept saved given read taken used hidden masked hashed dropped removed encrypted sensitive"
                            + " personal private secret called named column columns field fields table tables hash hashes value values"
                            + " file variable environment env authentication reset should must will can has have which when where if so"
                            + " please then there here out excluded left never always still now changed different mask drop keep copy")
                    .split(" "));

    private SpokenSecrets() {}

    static void find(String text, Consumer<Finding> found) {
        after(
                STATED,
                text,
                found,
                (match, word) -> match.group().endsWith(" to ")
                        ? looksSecret(word)
                                && !RENAMING.matcher(upTo(text, match.end())).find()
                        : isPassword(match) || looksSecret(word));
        PAIR.matcher(text)
                .results()
                .forEach(match -> Literals.at(text, match.end(), Literals.WORD, "password")
                        .filter(word -> looksSecret(word.value()))
                        .ifPresent(found));
        after(
                BESIDE,
                text,
                found,
                (match, word) -> looksSecret(word) || (isPassword(match) && followsLogin(text, match)));
        BEFORE.matcher(text)
                .results()
                .forEach(match -> Literals.at(text, match.start(), Literals.WORD, label(match.group(2)))
                        .filter(word -> word.start() > match.start() || looksSecret(word.value()))
                        .ifPresent(found));
    }

    /** Whether a model's answer is a question, to which the reply may be a bare password. */
    static boolean asksForOne(String answer) {
        return !answer.contains("```")
                && !ABOUT_COLUMNS.matcher(answer).find()
                && MENTION.matcher(answer).find();
    }

    /** Whether a whole message is one word, and neither a plain reply, a command, a variable nor an address. */
    static boolean isBareSecret(String message) {
        return !NO_SECRET.matcher(message).matches()
                && !isOrdinary(message)
                && Literals.WORD.matcher(message).matches();
    }

    private static void after(
            Pattern lead, String text, Consumer<Finding> found, BiPredicate<Matcher, String> isSecret) {
        Matcher match = lead.matcher(text);
        for (int from = 0; match.find(from); ) {
            Optional<Finding> value = Literals.at(text, match.end(), Literals.WORD, label(match.group(1)))
                    .filter(word -> word.start() > match.end()
                            || (!isOrdinary(word.value()) && isSecret.test(match, word.value())));
            // An assignment is read by its own rules.
            if (!match.group().strip().matches("\\S++ ?=|\\S+:")) {
                value.ifPresent(found);
            }
            from = value.map(Finding::end).orElse(match.end());
        }
    }

    private static boolean isOrdinary(String word) {
        String bare = word.toLowerCase(Locale.ROOT).replaceFirst("[:?!)]$", "");
        return (ORDINARY.contains(bare) && !bare.equals("secret"))
                || word.contains("://")
                || word.chars().noneMatch(Character::isLetterOrDigit);
    }

    private static boolean isPassword(Matcher match) {
        return !match.group(1).matches("(?i)pass|passwords|credentials?");
    }

    private static boolean followsLogin(String text, Matcher match) {
        return match.group(1).matches("(?i)pass\\w++|pwd?")
                && LOGIN.matcher(upTo(text, match.start())).find();
    }

    private static String upTo(String text, int end) {
        return text.substring(Math.max(0, end - 120), end);
    }

    private static boolean looksSecret(String word) {
        return word.length() >= 4 && !NAME.matcher(word).matches();
    }

    private static String label(String noun) {
        return noun.matches("(?i).*(?:token|key|secret)") ? noun : "password";
    }
}
