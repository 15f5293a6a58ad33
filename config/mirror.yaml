# Keeps a copy of a PostgreSQL database: each run makes the targets equal to the source.
#   docker compose up --wait
#   bin/bulkhead run config/mirror.yaml
source:
  url: postgresql://app@127.0.0.1:5441/shop
  password: ${DB_PASSWORD:-local-only}    # or ${file:/run/secrets/db}
  exclude: [tmp_*]

sink:
  url: postgresql://app@127.0.0.1:5442/warehouse
  password: ${DB_PASSWORD:-local-only}
  data_save_mode: DROP_DATA               # a table that fails keeps its old rows

multi_table:
  failure_policy: CONTINUE_OTHER_TABLES   # exit 3 if some tables fail; the others still arrive
  lock_timeout: 2m

# Each run's summary also goes to the table _bulkhead_summary.
summary:
  url: postgresql://app@127.0.0.1:5442/warehouse
  password: ${DB_PASSWORD:-local-only}
