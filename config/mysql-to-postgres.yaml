# Moves a MariaDB or MySQL database into a schema of its own in PostgreSQL.
#   docker compose up --wait
#   bin/bulkhead check config/mysql-to-postgres.yaml
#   bin/bulkhead run config/mysql-to-postgres.yaml
source:
  url: mysql://app@127.0.0.1:3341/legacy
  password: ${DB_PASSWORD:-local-only}
  tinyint1_is_boolean: true               # otherwise tinyint(1) stays a small integer

sink:
  url: postgresql://app@127.0.0.1:5442/warehouse
  password: ${DB_PASSWORD:-local-only}
  schema: legacy
  schema_save_mode: RECREATE_SCHEMA       # a rehearsal can be repeated
  lower_case_names: true
  types:
    varchar: text
