package dev.bulkhead.assist.privacy;

import java.util.regex.MatchResult;

/**
 * A secret's place in a text.
 *
 * @param value the secret itself, without the quotes and escapes of that place
 * @param label the words from which its placeholder's name is made
 */
record Finding(int start, int end, String value, String label) {
    static Finding of(MatchResult match, int group, String label) {
        return new Finding(match.start(group), match.end(group), match.group(group), label);
    }

    @Override
    public String toString() {
        return label + " at " + start;
    }
}
