package dev.bulkhead.assist.privacy;

import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the secrets that their own spelling gives away. */
final class TokenShapes {
    private static final Pattern PRIVATE_KEY = Pattern.compile(
            "-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}+-----(?:[^-]++|-(?!----))*+(?:-----END [A-Z ]{1,50}+-----)?+");
    private static final Pattern TOKEN = Pattern.compile("(?<![\\w-])(?:sk-[\\w-]{16,}+|(?:AKIA|ASIA)[A-Z0-9]{16}+"
            + "|ABSK[\\w+/=]{30,}+|bedrock-api-key-[\\w+/=]{20,}+|gh[pousr]_[A-Za-z0-9]{20,}+|github_pat_\\w{20,}+"
            + "|glpat-[\\w-]{16,}+|xox[a-z]-[\\w-]{10,}+|AIza[\\w-]{30,}+|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}+"
            + "|hv[sb]\\.[\\w-]{20,}+|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}+|eyJ[\\w-]{8,}+\\.[\\w-]{8,}+\\.[\\w-]*+)");
    private static final Pattern HEADER = Pattern.compile(
            "(?i)(?:authorization[\"']?+ {0,5}+[:=] {0,5}+[\"']?+"
                    + "(?:(?:bearer|basic|token|apikey) {1,5}+)?+|\\bbearer {1,5}+(?=[a-z]{0,40}+[0-9._-]\\w))([\\w.~+/=-]{4,}+)");
    private static final Pattern COOKIE = Pattern.compile("(?i)\\bcookie: {0,5}+([\\w.-]{1,100}+=[^\\n\"']++)");
    private static final Pattern WEB_ADDRESS =
            Pattern.compile("(?i)https?://([^\\s/\"'<>]++)(/[^\\s\"'<>?]*+)[^\\s\"'<>]*+");
    private static final Pattern HOOK_HOST =
            Pattern.compile("(?i)hooks\\.slack\\.com|discord(?:app)?\\.com|[\\w.-]{1,100}\\.webhook\\.office\\.com");
    private static final Pattern KEY_IN_PATH =
            Pattern.compile("(?<![A-Za-z0-9])[A-Za-z0-9]{20,}+|\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-");
    private static final Pattern LONG_WORD = Pattern.compile("(?<![\\w+/.-])[A-Za-z0-9][\\w+/-]{31,}+={0,2}+");

    private TokenShapes() {}

    static void find(String text, Consumer<Finding> found) {
        PRIVATE_KEY.matcher(text).results().forEach(match -> found.accept(Finding.of(match, 0, "private key")));
        TOKEN.matcher(text).results().forEach(match -> found.accept(Finding.of(match, 0, "token")));
        HEADER.matcher(text).results().forEach(match -> found.accept(Finding.of(match, 1, "token")));
        COOKIE.matcher(text).results().forEach(match -> found.accept(Finding.of(match, 1, "cookie")));
    }

    /** These may be mistaken, so they are only for what a user wrote. */
    static void guess(String text, Consumer<Finding> found) {
        WEB_ADDRESS.matcher(text).results().filter(TokenShapes::isWebhook).forEach(url -> {
            int end = Punctuation.end(text, url.start(), url.end());
            found.accept(new Finding(url.start(), end, text.substring(url.start(), end), "webhook url"));
        });
        LONG_WORD
                .matcher(text)
                .results()
                .filter(word -> isRandom(word.group()))
                .forEach(word -> found.accept(Finding.of(word, 0, "token")));
    }

    /** Whoever knows such an address may post to it, so all of it is the secret. */
    private static boolean isWebhook(MatchResult url) {
        return !url.group().contains("${")
                && (HOOK_HOST.matcher(url.group(1)).matches()
                        || KEY_IN_PATH.matcher(url.group(2)).find());
    }

    /** Names and paths seldom change between capitals, small letters and digits. Random text does all the time. */
    private static boolean isRandom(String word) {
        if (word.chars().allMatch(HexFormat::isHexDigit)) {
            return true;
        }
        int changes = 0;
        for (int at = 1; at < word.length(); at++) {
            changes += Character.getType(word.charAt(at)) == Character.getType(word.charAt(at - 1)) ? 0 : 1;
        }
        return changes * 100L > word.length() * 45L
                && word.chars().anyMatch(Character::isUpperCase)
                && word.chars().anyMatch(Character::isLowerCase)
                && word.chars().anyMatch(Character::isDigit);
    }
}
