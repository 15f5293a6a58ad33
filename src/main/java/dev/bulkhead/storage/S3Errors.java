package dev.bulkhead.storage;

import dev.bulkhead.model.ErrorChain;
import dev.bulkhead.model.Scope;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.UnknownHostException;
import javax.net.ssl.SSLHandshakeException;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Classifies the errors of S3 by their codes. The server's own words are left out, since they may quote a key. */
final class S3Errors {

    private static final String NETWORK = "Check the S3 server and the network to it";

    private S3Errors() {}

    static StoreException explain(String location, Exception error) {
        if (error instanceof S3Exception answer) {
            return refused(location, answer);
        }
        Throwable network = null;
        for (Throwable cause : ErrorChain.of(error)) {
            if (cause instanceof ConnectException
                    || cause instanceof UnknownHostException
                    || cause instanceof NoRouteToHostException) {
                return new StoreException(
                        Scope.SHARED,
                        location + " cannot be reached: " + cause.getMessage(),
                        "Check s3.endpoint, s3.region and s3.path_style, and that the server runs",
                        error);
            } else if (cause instanceof SSLHandshakeException && !(cause.getCause() instanceof IOException)) {
                return new StoreException(
                        Scope.SHARED,
                        location + " cannot be reached over TLS: " + cause.getMessage(),
                        "Check s3.endpoint, and that Java trusts the server's certificate",
                        error);
            } else if (cause instanceof IOException
                    || cause instanceof ApiCallTimeoutException
                    || cause instanceof AbortedException) {
                network = cause;
            }
        }
        return network != null
                ? new StoreException(
                        Scope.TRANSIENT,
                        "a request for " + location + " broke off: " + network.getMessage(),
                        NETWORK + ", or raise s3.timeout",
                        error)
                : new StoreException(
                        Scope.SHARED,
                        "no request for " + location + " could be made: " + error.getMessage(),
                        "Check the s3 options. With s3.default_credentials, this machine must have keys and a region",
                        error);
    }

    static boolean isHangUp(Exception error) {
        return ErrorChain.of(error).stream().anyMatch(cause -> cause.getClass() == SocketException.class);
    }

    static String code(S3Exception answer) {
        AwsErrorDetails details = answer.awsErrorDetails();
        return details == null || details.errorCode() == null ? "" : details.errorCode();
    }

    /** An answer to HEAD has no code. */
    static boolean isMissing(S3Exception answer) {
        return answer.statusCode() == 404 && !code(answer).equals("NoSuchBucket");
    }

    static boolean isUnmetCondition(S3Exception answer) {
        return answer.statusCode() == 412;
    }

    private record Advice(Scope scope, String hint) {}

    private static StoreException refused(String location, S3Exception answer) {
        Advice advice = advice(code(answer), answer.statusCode());
        String said = (answer.statusCode() + " " + code(answer)).strip();
        return new StoreException(advice.scope(), "S3 answered " + said + " for " + location, advice.hint(), null);
    }

    private static Advice advice(String code, int status) {
        return switch (code) {
            case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "InvalidTokenId", "ExpiredToken" ->
                new Advice(Scope.FATAL, "Check s3.access_key, s3.secret_key and s3.session_token");
            case "NoSuchBucket", "InvalidBucketName" ->
                new Advice(Scope.FATAL, "Create the bucket, or correct its name in the path");
            case "AuthorizationHeaderMalformed", "InvalidRegion", "IllegalLocationConstraintException" -> advice(301);
            case "RequestTimeTooSkewed" -> new Advice(Scope.SHARED, "Set this machine's clock");
            case "QuotaExceeded", "XMinioAdminBucketQuotaExceeded" -> advice(507);
            case "RequestTimeout", "BadDigest", "IncompleteBody", "InternalError", "SlowDown", "NoSuchUpload" ->
                advice(500);
            case "InvalidObjectState" -> new Advice(Scope.TABLE, "Restore the object from its archive");
            case "KeyTooLongError" -> new Advice(Scope.TABLE, "Shorten the path or the table's name");
            default -> advice(status);
        };
    }

    private static Advice advice(int status) {
        return switch (status) {
            case 301, 307 -> new Advice(Scope.FATAL, "Set s3.region to the bucket's region");
            case 401, 403 -> new Advice(Scope.TABLE, "Check the keys, and that their policy allows this");
            case 408, 409, 429, 500, 502, 503, 504 -> new Advice(Scope.TRANSIENT, NETWORK);
            case 501 -> new Advice(Scope.FATAL, "Use a server that has conditional writes and multipart uploads");
            case 507 -> new Advice(Scope.SHARED, "Free space in the bucket");
            default -> new Advice(Scope.TABLE, "Check the path and the s3 options");
        };
    }
}
