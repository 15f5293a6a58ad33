package dev.bulkhead.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.bulkhead.option.Options;
import dev.bulkhead.storage.Store;
import dev.bulkhead.storage.StoreOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;

/** MinIO on loopback, with fixed keys and one bucket. It is removed when it is closed, or else when the JVM ends. */
public final class S3Server implements AutoCloseable {

    public static final String BUCKET = "bulkhead-test";
    public static final String ACCESS_KEY = "test-access-key";
    public static final String SECRET_KEY = "test-secret-key-4711";

    private static S3Server shared;

    private final ServerFolder home = new ServerFolder(false);
    private final int port = ServerFolder.freePort();
    private final AtomicInteger prefixes = new AtomicInteger();
    private volatile Process process;

    /** One of the caller's own. */
    public S3Server() {
        // At its start, MinIO takes a folder for a bucket.
        home.run(List.of("mkdir", "-p", "data/" + BUCKET));
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        resume();
    }

    /** Starts it on what it had, and waits until it answers. */
    public void resume() {
        Path minio = ServerFolder.find(
                "minio",
                "BULKHEAD_MINIO_BIN",
                List.of(
                        Path.of("/var/cache/bulkhead/minio/bin"),
                        Path.of(System.getProperty("user.home"), ".cache/bulkhead/minio/bin")));
        process = home.launch(List.of(
                "env",
                "-i",
                "HOME=" + home.path(),
                "MINIO_ROOT_USER=" + ACCESS_KEY,
                "MINIO_ROOT_PASSWORD=" + SECRET_KEY,
                "MINIO_UPDATE=off",
                "MINIO_CALLHOME_ENABLE=off",
                "MINIO_BROWSER=off",
                "MINIO_CI_CD=on",
                minio.toString(),
                "server",
                "--quiet",
                "--address=127.0.0.1:" + port,
                "data"));
        try (Store bucket = store("s3://" + BUCKET)) {
            await().atMost(Duration.ofSeconds(40))
                    .pollInterval(Duration.ofMillis(25))
                    .pollInSameThread()
                    .until(() -> !process.isAlive() || answers(bucket));
        }
        if (!process.isAlive()) {
            throw home.failure("MinIO did not start");
        }
    }

    public static synchronized S3Server shared() {
        if (shared == null) {
            shared = new S3Server();
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String endpoint() {
        return "http://127.0.0.1:" + port;
    }

    /** A prefix under which nothing lies yet. */
    public String newLocation() {
        return "s3://" + BUCKET + "/test-" + prefixes.incrementAndGet();
    }

    public Options options() {
        return Options.DEFAULTS
                .with(StoreOptions.ENDPOINT, URI.create(endpoint()))
                .with(StoreOptions.ACCESS_KEY, ACCESS_KEY)
                .with(StoreOptions.SECRET_KEY, SECRET_KEY);
    }

    /** The same as keys of a job's source or sink. */
    public Map<String, String> settings() {
        return Map.of("s3.endpoint", endpoint(), "s3.access_key", ACCESS_KEY, "s3.secret_key", SECRET_KEY);
    }

    /** The same for a temporary login that may read everything, and write only the objects that this pattern matches. */
    public Map<String, String> settingsThatWriteOnly(String objects) throws IOException, InterruptedException {
        String policy = """
                {"Version": "2012-10-17", "Statement": [
                  {"Effect": "Allow", "Action": ["s3:Get*", "s3:List*"], "Resource": ["arn:aws:s3:::*"]},
                  {"Effect": "Allow", "Action": ["s3:*"], "Resource": ["arn:aws:s3:::%s"]}]}""".formatted(objects.substring("s3://".length()));
        String login = askForLogin("Action=AssumeRole&Version=2011-06-15&Policy=" + URLEncoder.encode(policy, UTF_8));
        return Map.of(
                "s3.endpoint", endpoint(),
                "s3.access_key", element(login, "AccessKeyId"),
                "s3.secret_key", element(login, "SecretAccessKey"),
                "s3.session_token", element(login, "SessionToken"));
    }

    private String askForLogin(String form) throws IOException, InterruptedException {
        URI uri = URI.create(endpoint() + "/");
        SdkHttpRequest signed = AwsV4HttpSigner.create()
                .sign(sign -> sign.identity(AwsCredentialsIdentity.create(ACCESS_KEY, SECRET_KEY))
                        .request(SdkHttpRequest.builder()
                                .method(SdkHttpMethod.POST)
                                .uri(uri)
                                .putHeader("Content-Type", "application/x-www-form-urlencoded")
                                .build())
                        .payload(ContentStreamProvider.fromUtf8String(form))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "sts")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1"))
                .request();
        HttpRequest.Builder request =
                HttpRequest.newBuilder(uri).version(HttpClient.Version.HTTP_1_1).POST(BodyPublishers.ofString(form));
        signed.forEachHeader((name, values) -> {
            if (!name.equals("Host") && !name.equals("Content-Length")) {
                request.header(name, values.get(0));
            }
        });
        return HttpClient.newHttpClient()
                .send(request.build(), BodyHandlers.ofString())
                .body();
    }

    private static String element(String xml, String name) {
        Matcher found = Pattern.compile("<" + name + ">([^<]+)<").matcher(xml);
        if (!found.find()) {
            throw new IllegalStateException("MinIO gave no login: " + xml);
        }
        return found.group(1);
    }

    public Store store(String location) {
        return Store.open(location, options());
    }

    private static boolean answers(Store bucket) {
        try {
            bucket.ping();
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    public void kill() {
        Unchecked.get(process.destroyForcibly()::waitFor);
    }

    public Path folder() {
        return home.path();
    }

    @Override
    public void close() {
        if (process != null) {
            kill();
        }
        home.remove();
    }
}
