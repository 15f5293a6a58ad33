package dev.bulkhead.seatunnel;

import dev.bulkhead.seatunnel.hocon.Variables;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The sink {@code LocalFile}. */
final class FileSink implements Plugin.Sink {

    @Override
    public String name() {
        return "LocalFile";
    }

    @Override
    public void translate(Block block, Flow input, Keys job) {
        job.put("sink.type", "file");
        path(block, input, job);
        String format = FileFormats.of(block.get("file_format_type", "file_format"), "csv", "json", "parquet")
                .orElse("csv");
        job.put("sink.format", format);
        compression(block.get("compress_codec"), format, job);
        csv(block, format, job);
        List<String> columns = block.get("sink_columns").texts();
        if (!columns.isEmpty()) {
            job.add(Keys.TRANSFORMS, input.step("keep", block).addAll("columns", columns));
        }
        Setting dataMode = block.get("data_save_mode");
        String mode = dataMode.oneOf("APPEND_DATA", "DROP_DATA", "ERROR_WHEN_DATA_EXISTS")
                .orElse("APPEND_DATA");
        job.put("sink.schema_save_mode", block.get("schema_save_mode").kept())
                .put("sink.data_save_mode", dataMode.literal(mode));
        names(block, format);
        values(block, format);
        FileFormats.idle(block, "excel", "max_rows_in_memory", "sheet_max_rows", "sheet_name");
        FileFormats.idle(block, "xml", "xml_root_tag", "xml_row_tag", "xml_use_attr_format");
        FileFormats.idle(block, "the formats of changes", "merge_update_event");
        block.get("batch_size").idle("files end by sink.roll.size and sink.roll.interval");
        block.get("is_enable_transaction").idle("rows arrive exactly once anyway");
        block.get("create_empty_file_when_no_data").idle("an empty table always gets a file");
        block.get("schema_evolution_enabled").idle("the next file has the new columns anyway");
        block.tuning("tmp_path");
    }

    /** Without a placeholder all tables share the folder, as in SeaTunnel. */
    private static void path(Block block, Flow input, Keys job) {
        Setting path = FileFormats.path(block);
        if (path.peek().filter(Variables::hasPlaceholder).isEmpty()) {
            job.put("sink.path", FileFormats.local(path))
                    .put("sink.folder", "none")
                    .put("sink.table", "files");
            return;
        }
        String whole = path.text().orElse("").replaceFirst("/+$", "");
        int slash = whole.lastIndexOf('/');
        String root = slash < 0 ? "." : whole.substring(0, slash + 1);
        root = fill(fill(root, "database_name", Table::database, input), "schema_name", Table::schema, input);
        String last = whole.substring(slash + 1);
        if (Variables.hasPlaceholder(root)
                || !last.replaceAll("\\$\\{(database|schema|table)_name}", "x")
                        .matches("[\\p{L}\\p{N}][\\p{L}\\p{N}_-]*")) {
            path.mistake("may name each table's folder only in its last part, with placeholders, letters, digits, _"
                    + " and -; write it as in /data/${schema_name}_${table_name}");
            return;
        }
        job.put("sink.path", FileFormats.local(path.with(root))).put("sink.folder", "table");
        job.add(
                Keys.TRANSFORMS,
                input.step("rename_table", block)
                        .put("merge", "true")
                        .put("table", Target.template(path.with(last), input).map(path::template)));
    }

    /** A placeholder that is the same plain name for all tables. */
    private static String fill(String path, String placeholder, Function<Table, String> part, Flow input) {
        List<String> names = input.tables().stream().map(part).distinct().toList();
        return names.size() == 1 && names.get(0).matches("[\\p{L}\\p{N}_-]+") && !input.renamed()
                ? path.replace("${" + placeholder + "}", names.get(0))
                : path;
    }

    private static void compression(Setting codec, String format, Keys job) {
        Optional<String> chosen =
                format.equals("parquet") ? codec.oneOf("none", "snappy", "gzip", "zstd") : codec.oneOf("none", "gzip");
        job.put("sink.compression", chosen.orElse("none"));
    }

    private static void csv(Block block, String format, Keys job) {
        if (!format.equals("csv")) {
            FileFormats.idle(block, "csv", "field_delimiter", "enable_header_write", "csv_string_quote_mode");
            return;
        }
        job.put("sink.separator", FileFormats.separator(block.get("field_delimiter")))
                .put(
                        "sink.header",
                        Boolean.toString(block.get("enable_header_write").flag(false)));
        FileFormats.only(block.get("csv_string_quote_mode"), "(?i)minimal", "cells are quoted where they need it");
    }

    private static void names(Block block, String format) {
        if (block.get("custom_filename").flag(false)) {
            block.get("custom_filename").refuse("a file's name says which commit it belongs to, so remove it");
        }
        FileFormats.idle(block, "custom_filename", "file_name_expression", "filename_time_format");
        if (block.get("have_partition").flag(false)) {
            block.get("have_partition").refuse("remove it, or use Bulkhead's iceberg sink for partitions");
        }
        FileFormats.idle(
                block,
                "have_partition",
                "partition_by",
                "partition_dir_expression",
                "is_partition_field_write_in_file");
        if (block.get("single_file_mode").flag(false)) {
            block.get("single_file_mode").refuse("remove it, and raise sink.roll.size for fewer files");
        }
        FileFormats.only(block.get("filename_extension"), "\\.?" + format, "the files end in ." + format);
    }

    private static void values(Block block, String format) {
        boolean parquet = format.equals("parquet");
        if (parquet) {
            FileFormats.idle(
                    block, "text", "row_delimiter", "encoding", "date_format", "datetime_format", "time_format");
        } else {
            FileFormats.only(block.get("row_delimiter"), "\n|\\\\n", "lines end in \\n");
            FileFormats.only(block.get("encoding"), "(?i)utf-?8", "the files are in UTF-8");
            FileFormats.only(block.get("date_format"), "yyyy-MM-dd", "dates are written as yyyy-MM-dd");
            FileFormats.only(
                    block.get("datetime_format"),
                    "yyyy-MM-dd HH:mm:ss",
                    "timestamps are written as yyyy-MM-dd HH:mm:ss");
            FileFormats.only(block.get("time_format"), "HH:mm:ss", "times are written as HH:mm:ss");
        }
        Setting times = block.get("parquet_avro_write_timestamp_as_int96");
        Setting bytes = block.get("parquet_avro_write_fixed_as_int96");
        if (parquet && times.flag(false)) {
            times.refuse("timestamps have 64 bits, so remove it");
        }
        if (parquet && !bytes.items().isEmpty()) {
            bytes.refuse("bytes stay bytes, so remove it");
        }
    }
}
