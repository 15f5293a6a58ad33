package dev.bulkhead.assist.privacy;

import java.util.Locale;
import java.util.regex.Pattern;

/** Tells by a key's name whether its value is a secret, and by a value whether it only stands for one. */
final class SecretNames {
    private static final Pattern SECRET = Pattern.compile("(?i)(?:passw(?:or)?d|.pwd|passphrase|secret|token"
            + "|credentials?|(?:api|access|private|account|secret|keystore|signing|auth)[._-]?key(?:_id)?"
            + "|user[._-]?info|signature|(?:^|[._-]|pg|db)(?:pass|pw|pwd|sig|auth))[._-]?[0-9]{0,3}$");
    private static final Pattern QUALIFIED = Pattern.compile(
            "(?i)(?:passw(?:or)?d|secret|token|api_?key)_(?!.*(?:file|path|dir|url|uri|name|header|type|limit)$)");
    private static final Pattern STAND_IN =
            Pattern.compile("\\{?+\\$\\{(?:\\w++|file:[^}]*+)}[\\])}!?:,.;]{0,3}+|<value>|\\*{3,}+"
                    + "|\\$(?=\\w*(?:PASS|PW|TOKEN|SECRET|KEY))[A-Z_]{2,80}+|(?i:true|false|null)|");

    private SecretNames() {}

    static boolean isSecret(String key) {
        return SECRET.matcher(key).find();
    }

    /** Also {@code PASSWORD_PROD} and {@code STRIPE_KEY}, which among a job's keys would be the names of columns. */
    static boolean isSecretVariable(String name) {
        return !name.equals("PWD")
                && !name.equals("OLDPWD")
                && (isSecret(name)
                        || name.endsWith("_KEY")
                        || (name.equals(name.toUpperCase(Locale.ROOT))
                                && QUALIFIED.matcher(name).find()));
    }

    static boolean isStandIn(String value) {
        return value.length() < 4096 && STAND_IN.matcher(value).matches();
    }
}
