package dev.bulkhead.assist.privacy;

/** Tells a word from the sentence around it. */
final class Punctuation {
    private Punctuation() {}

    /** Where the word ends, without a full stop or comma, and without a quote or bracket that it did not open. */
    static int end(String text, int start, int end) {
        int last = end;
        if (last - start > 1 && ".,;".indexOf(text.charAt(last - 1)) >= 0) {
            last--;
        }
        if (last - start > 1) {
            char closer = text.charAt(last - 1);
            int kind = "\"'`)]}>".indexOf(closer);
            String inside = text.substring(start + 1, last - 1);
            if (kind >= 0 && inside.indexOf("\"'`([{<".charAt(kind)) < 0 && (kind < 3 || isOpen(text, start, kind))) {
                last--;
            }
        }
        return last;
    }

    private static boolean isOpen(String text, int start, int kind) {
        String before = text.substring(Math.max(0, start - 300), start + 1);
        return before.lastIndexOf("\"'`([{<".charAt(kind)) > before.lastIndexOf("\"'`)]}>".charAt(kind))
                && !text.startsWith("<value>", start);
    }
}
