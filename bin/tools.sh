# Sourced by bin/bench and bin/soak, in the project's folder and after servers.sh: builds a tool that lies beside the tests.

root=$PWD

# Builds the product, and then src/NAME/java with the further arguments for javac, which takes only the test classes that it uses.
# Sets the array "tool" to the command that runs one of its classes.
build_tool() {
  local name=$1 out=$root/target/$1 jdk=${JAVA_HOME:+$JAVA_HOME/bin/} sources
  shift
  has mvn || fail "Maven and a JDK, version 17 or later, must be installed."
  # The launcher builds its jar and its class archive now, and not while it is timed.
  bin/bulkhead run --help >/dev/null
  mkdir -p "$out"
  if [[ ! $out/libraries -nt pom.xml ]]; then
    rm -f "$out/libraries"
    mvn -B -q dependency:build-classpath -Dmdep.outputFile="$out/libraries" >&2
  fi
  if [[ ! -f $out/$name.jar || -n $(find "src/$name" src/test target/bulkhead.jar -newer "$out/$name.jar" -print -quit) ]]; then
    rm -rf "$out/classes"
    mapfile -t sources < <(find "src/$name/java" -name '*.java')
    "${jdk}javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d "$out/classes" -implicit:class -sourcepath src/test/java \
      "$@" -cp "target/bulkhead.jar:$(<"$out/libraries")" "${sources[@]}"
    "${jdk}jar" --create --file "$out/$name.jar" -C "$out/classes" .
  fi
  tool=("${jdk}java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC "-Djava.io.tmpdir=${TMPDIR:-/tmp}" "-Dbulkhead.root=$root"
    -cp "$out/$name.jar:$root/target/bulkhead.jar:$(<"$out/libraries")")
}
