package dev.bulkhead.soak;

import dev.bulkhead.testing.S3Server;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** Lets Iceberg's reader fetch files from the soak's MinIO, through Amazon's client alone. */
final class Bucket implements FileIO {
    private static final long serialVersionUID = 1L;
    private static final String ROOT = "s3://" + S3Server.BUCKET + "/";

    private final transient S3Client client;

    Bucket(S3Server server) {
        client = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .defaultsMode(DefaultsMode.STANDARD)
                .endpointOverride(URI.create(server.endpoint()))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(S3Server.ACCESS_KEY, S3Server.SECRET_KEY)))
                .build();
    }

    /** The locations of the files whose names start so. */
    List<String> list(String prefix) {
        return client
                .listObjectsV2Paginator(list -> list.bucket(S3Server.BUCKET).prefix(prefix))
                .contents()
                .stream()
                .map(file -> ROOT + file.key())
                .toList();
    }

    Optional<byte[]> find(String location) {
        try {
            return Optional.of(
                    client.getObjectAsBytes(get -> get.bucket(S3Server.BUCKET).key(location.substring(ROOT.length())))
                            .asByteArray());
        } catch (NoSuchKeyException gone) {
            return Optional.empty();
        }
    }

    @Override
    public InputFile newInputFile(String location) {
        return new InMemoryInputFile(
                location, find(location).orElseThrow(() -> new NotFoundException("%s is missing", location)));
    }

    @Override
    public OutputFile newOutputFile(String location) {
        throw new UnsupportedOperationException("the soak only reads");
    }

    @Override
    public void deleteFile(String location) {
        throw new UnsupportedOperationException("the soak only reads");
    }

    @Override
    public void close() {
        client.close();
    }
}
