# Bash completion for pmucat. `pmucat complete` knows what can come next; this splits the
# line and quotes the answers, since names come from files and may hold anything.
# shellcheck shell=bash

# Sets words to the line's words without their quotes, and quote to one that is open.
# Nothing is expanded but ~/, so that pressing Tab runs nothing.
_pmucat_split() {
	local line=$1 word='' is_started='' character position
	words=() quote=''
	for ((position = 0; position < ${#line}; position++)); do
		character=${line:position:1}
		case $quote$character in
		\\) word+=${line:$((++position)):1} ;;
		\"\\)
			[[ ${line:position+1:1} == [\"\\\$\`] ]] && character=${line:$((++position)):1}
			word+=$character
			;;
		\' | \") quote=$character ;;
		\'\' | \"\") quote='' ;;
		[[:blank:]])
			[[ $is_started ]] && words+=("${word/#\~\//$HOME/}")
			word='' is_started=''
			continue
			;;
		*) word+=$character ;;
		esac
		is_started=yes
	done
	words+=("$word")
}

_pmucat_quote() {
	local text=$1 special
	case $quote in
	\') text=${text//\'/\'\\\'\'} ;;
	\")
		for special in \\ \" \$ \`; do
			text=${text//"$special"/\\"$special"}
		done
		text=${text//!/\"\\!\"}
		;;
	*) printf -v text %q "$text" ;;
	esac
	COMPREPLY+=("$text")
}

# Bash replaces the word with what all candidates start with, which for "instructions" and
# "INSTRUCTION_RETIRED" is nothing. Where their case differs, they get the typed one.
_pmucat_keep_case() {
	local typed=$1 candidate position
	for candidate in "${candidates[@]}"; do
		[[ $candidate == "${candidates[0]:0:${#typed}}"* ]] && continue
		for position in "${!candidates[@]}"; do
			candidates[position]=$typed${candidates[position]:${#typed}}
		done
		return
	done
}

_pmucat() {
	local line=${COMP_LINE:0:COMP_POINT} words quote kept candidate candidates
	COMPREPLY=()

	# Bash replaces only $2: what follows a quote, or the colon in sched:sched_switch.
	_pmucat_split "${line%"${2-${line##* }}"}"
	kept=${words[-1]}
	_pmucat_split "$line"
	mapfile -t candidates < <("${1/#\~\//$HOME/}" complete -- "${words[@]:1}" 2>/dev/null)
	_pmucat_keep_case "${words[-1]}"
	for candidate in "${candidates[@]}"; do
		_pmucat_quote "${candidate:${#kept}}"
	done
	((${#COMPREPLY[@]} == 1)) || return 0
	[[ ${COMPREPLY[0]} == *[=/:] ]] && compopt -o nospace 2>/dev/null
	# Bash closes an open quote, unless the text ends in that character.
	[[ $quote && ${COMPREPLY[0]} == *"$quote" ]] && COMPREPLY[0]+=$quote
	return 0
}

# Where nothing is offered, file names are.
complete -o default -F _pmucat pmucat
