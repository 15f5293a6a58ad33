# The databases of the jobs in config/. Start them with: docker compose up --wait
# They listen on this machine only. `docker compose down --volumes` removes them and their data.
name: bulkhead

x-postgres-health: &postgres-health
  # Over TCP, which the image opens only when its set-up is done.
  test: [CMD, pg_isready, --host=127.0.0.1, --username=app]
  interval: 2s
  retries: 60

services:
  shop:
    image: postgres:17
    ports: ["127.0.0.1:5441:5432"]
    environment:
      POSTGRES_DB: shop
      POSTGRES_USER: app
      POSTGRES_PASSWORD: ${DB_PASSWORD:-local-only}
    volumes: ["./config/shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro"]
    healthcheck: *postgres-health

  legacy:
    image: mariadb:11.4
    ports: ["127.0.0.1:3341:3306"]
    environment:
      MARIADB_DATABASE: legacy
      MARIADB_USER: app
      MARIADB_PASSWORD: ${DB_PASSWORD:-local-only}
      MARIADB_RANDOM_ROOT_PASSWORD: "1"
    volumes: ["./config/shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro"]
    healthcheck:
      test: [CMD, healthcheck.sh, --connect, --innodb_initialized]
      interval: 2s
      retries: 60

  warehouse:
    image: postgres:17
    ports: ["127.0.0.1:5442:5432"]
    environment:
      POSTGRES_DB: warehouse
      POSTGRES_USER: app
      POSTGRES_PASSWORD: ${DB_PASSWORD:-local-only}
    healthcheck: *postgres-health
