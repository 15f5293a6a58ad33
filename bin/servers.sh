# Sourced by bin/test, bin/bench and bin/soak: finds the servers, and installs those that are missing.

me=bin/${0##*/}

# Root's servers run as nobody, who may not enter root's home.
((EUID == 0)) && usual_cache=/var/cache || usual_cache=$HOME/.cache
cache=${XDG_CACHE_HOME:-$usual_cache}/bulkhead
conda_prefix=$cache/postgres

fail() {
  echo "$me: $*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

# Prints the folder of the PostgreSQL server that will be used, if there is one.
postgres_bin() {
  local folder on_path
  on_path=$(command -v initdb) && on_path=$(dirname "$(readlink -f "$on_path")")
  for folder in "${BULKHEAD_PG_BIN:-}" "$conda_prefix/bin" "$on_path" \
    "$(printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -1 | sed 's,/initdb$,,')"; do
    if [[ -n $folder && -x $folder/initdb ]]; then
      echo "$folder"
      return
    fi
  done
}

has_postgis() {
  [[ -n $(postgres_bin) && -f $("$(postgres_bin)/pg_config" --sharedir)/extension/postgis.control ]]
}

has_mariadb() {
  PATH="${BULKHEAD_MARIADB_BIN:-$PATH:/usr/sbin}" type -P mariadbd mariadb-install-db >/dev/null
}

may_use_apt() {
  has apt-get && { ((EUID == 0)) || { has sudo && { sudo -n true 2>/dev/null || [[ -t 0 ]]; }; }; }
}

apt_get() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" "$@"
}

install_with_apt() {
  local packages=() version
  echo "$me: installing $1 with apt-get, as root. Debian's PostgreSQL also starts a server of its own."
  apt_get update
  if ! has_postgis; then
    if [[ -n $(postgres_bin) ]]; then
      version=$("$(postgres_bin)/initdb" --version | grep -oE '[0-9]+' | sed -n 1p)
    else
      version=$(apt-cache depends postgresql | sed -nE 's/.*Depends: postgresql-([0-9]+)$/\1/p')
    fi
    packages+=("postgresql-$version" "postgresql-$version-postgis-3")
  fi
  has_mariadb || packages+=(mariadb-server-core mariadb-client-core)
  has openssl || packages+=(openssl)
  apt_get install -y --no-install-recommends "${packages[@]}"
}

install_with_micromamba() {
  echo "$me: installing PostgreSQL, PostGIS and OpenSSL from conda-forge into $conda_prefix."
  micromamba create -y -q -p "$conda_prefix" --override-channels -c conda-forge postgresql postgis openssl
}

missing() {
  local names=()
  has_postgis || names+=("PostgreSQL with PostGIS")
  has_mariadb || names+=(MariaDB)
  has openssl || names+=(OpenSSL)
  printf '%s, ' "${names[@]:-}" | sed 's/, $//'
}

provide_servers() {
  PATH="$PATH:$conda_prefix/bin"
  if [[ -n $(missing) ]] && may_use_apt; then
    install_with_apt "$(missing)"
  elif ! { has_postgis && has openssl; } && has micromamba; then
    install_with_micromamba
  fi
  # conda-forge has no MariaDB server.
  [[ -z $(missing) ]] || fail "this needs $(missing). Install that, and if it is not on the PATH, name its" \
    "folder in BULKHEAD_PG_BIN or BULKHEAD_MARIADB_BIN. 'bin/test quick' needs no server."
  BULKHEAD_PG_BIN=$(postgres_bin)
  export BULKHEAD_PG_BIN
}

# The arguments are added to a refusal.
provide_s3_server() {
  local prefix=$cache/minio
  [[ -n ${BULKHEAD_MINIO_BIN:-} ]] || has minio && return
  if [[ ! -f $prefix/complete ]]; then
    has micromamba || fail "this needs MinIO on the PATH or in BULKHEAD_MINIO_BIN, or micromamba to install it." "$@"
    echo "$me: installing MinIO from conda-forge into $prefix."
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge 'minio-server>=2025'
    touch "$prefix/complete"
  fi
  export BULKHEAD_MINIO_BIN=$prefix/bin
}
