# Bash completion for pmucat. Commands and options come from its own help, and events
# from the machine and catalog that the command line names.
# shellcheck shell=bash

_pmucat_offer() {
	local candidate
	while IFS= read -r candidate; do
		[[ ${candidate,,} == "${1,,}"* ]] && COMPREPLY+=("$candidate")
	done
}

# Prints one member of each JSON record, of which pmucat writes one on each line.
_pmucat_members() {
	local member=$1
	shift
	"$program" "${selection[@]}" --json "$@" 2>/dev/null |
		grep -o "\"$member\": \"[^\"]*\"" | cut -d '"' -f 4 | sort -u
}

_pmucat_offer_events() {
	local before=${1%"${1##*[,\{]}"} typed=${1##*[,\{]} position
	if [[ $typed == */* ]]; then
		_pmucat_offer "$typed" < <(_pmucat_members name list --pmu "${typed%%/*}" |
			while IFS= read -r name; do echo "${typed%%/*}/$name/"; done)
	else
		_pmucat_offer "$typed" < <(_pmucat_members name list "$typed*")
	fi
	# Bash replaces only what follows the last colon, as in sched:sched_switch.
	for position in "${!COMPREPLY[@]}"; do
		COMPREPLY[position]=$before${COMPREPLY[position]}
		[[ $1 == *:* && $COMP_WORDBREAKS == *:* ]] &&
			COMPREPLY[position]=${COMPREPLY[position]:$((${#1} - ${#part_after_colon}))}
	done
}

_pmucat() {
	local program=$1 command='' selection=() words current previous position
	read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
	[[ ${COMP_LINE:COMP_POINT-1:1} == ' ' ]] && words+=('')
	current=${words[-1]} previous=${words[-2]}
	local part_after_colon=${current##*:}
	COMPREPLY=()

	for ((position = 1; position < ${#words[@]} - 1; position++)); do
		case ${words[position]} in
		--) return ;;
		--sysroot | --machine | -m | --db | --aliases)
			((++position < ${#words[@]} - 1)) &&
				selection+=("${words[position - 1]}" "${words[position]/#\~\//$HOME/}")
			;;
		--sysroot=* | --machine=* | --db=* | --aliases=*) selection+=("${words[position]}") ;;
		-*) ;;
		*) command=${command:-${words[position]}} ;;
		esac
	done

	case $previous in
	-m | --machine) _pmucat_offer "$current" < <(_pmucat_members name machines) ;;
	-e | --event) _pmucat_offer_events "$current" ;;
	--pmu) _pmucat_offer "$current" < <(_pmucat_members family pmus) ;;
	--format)
		local formats=(perf c)
		[[ $command != stat ]] || formats=(text json csv prometheus)
		_pmucat_offer "$current" < <(printf '%s\n' "${formats[@]}")
		;;
	--sysroot | --db | --aliases | -f | --file | -o | --output | --simulate) ;;
	*) _pmucat_offer_argument ;;
	esac
}

_pmucat_offer_argument() {
	if [[ $current == -* ]]; then
		_pmucat_offer "$current" < <("$program" ${command:+"$command"} --help 2>/dev/null |
			sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p')
		return
	fi
	case $command in
	'') _pmucat_offer "$current" < <("$program" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p') ;;
	encode | explain | plan | list) _pmucat_offer_events "$current" ;;
	pmus) _pmucat_offer "$current" < <(_pmucat_members family pmus) ;;
	update) _pmucat_offer "$current" < <(printf '%s\n' intel linux arm arm-telemetry mali) ;;
	forget | diff | check) _pmucat_offer "$current" < <(_pmucat_members name machines) ;;
	esac
}

# Where nothing is offered, file names are.
complete -o default -F _pmucat pmucat
