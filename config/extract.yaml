# Takes some rows and columns of a few tables, and the result of a query.
#   docker compose up --wait
#   bin/bulkhead run config/extract.yaml
parallelism: 2

source:
  url: postgresql://app@127.0.0.1:5441/shop
  password: ${DB_PASSWORD:-local-only}
  max_connections: 3                      # go easy on a production server
  tables:
    - name: customers
      columns: [id, country]              # leaves personal data behind
    - name: orders
      where: placed >= '2026-01-01'
      sink.table: recent_orders
    - name: revenue
      query: >
        SELECT country, sum(total) AS total
        FROM orders JOIN customers ON customers.id = customer_id
        GROUP BY country

sink:
  url: postgresql://app@127.0.0.1:5442/warehouse
  password: ${DB_PASSWORD:-local-only}
  schema: ${database_name}_extract
  data_save_mode: DROP_DATA
