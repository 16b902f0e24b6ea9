# shellcheck shell=bash
# For scripts that need a `pmucat serve` of their own. It takes the build folder, and moves
# to an empty folder. At exit that goes, as do the script's background jobs. The catalog,
# the cache and the alias files are in it too, unless the script sets keeps_environment.

build=$(realpath "${1:?name the build folder}")
scratch=$(mktemp -d)
cd "$scratch" || exit
if [[ ! ${keeps_environment-} ]]; then
	export PMUCAT_DB=$scratch/catalog.db PMUCAT_SYSTEM_DB=$scratch/system.db
	export PMUCAT_SYSTEM_ALIASES=$scratch/etc HOME=$scratch XDG_CONFIG_HOME=$scratch/config
	export XDG_CACHE_HOME=$scratch/cache
fi

clean_up() {
	jobs -p | xargs -r kill -CONT 2>/dev/null || true
	jobs -p | xargs -r kill 2>/dev/null || true
	wait
	rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
	echo "FAILED: $*" >&2
	exit 1
}

# Prints what the pattern's group matches in a program's log, once it is there.
await_line() {
	local log=$1 pattern=$2
	for _ in {1..600}; do
		[[ -e $log ]] && sed -nE "s|$pattern|\\1|p" "$log" | grep . && return
		sleep 0.1
	done
	fail "$log never said '$pattern': $(cat "$log")"
}

# Sets service to its process id, and url to its address without the last slash.
# It listens on $port, if that is set.
# shellcheck disable=SC2034
start_service() {
	rm -f service.log
	"$build/pmucat" serve --listen "127.0.0.1:${port:-0}" >service.log &
	service=$!
	url=$(await_line service.log '^listening on (.*)/$')
}

ask() {
	curl -q -sS --noproxy '*' --max-time 120 "$@"
}
