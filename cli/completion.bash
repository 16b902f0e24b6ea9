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

_pmucat() {
	local line=${COMP_LINE:0:COMP_POINT} words quote kept candidate
	COMPREPLY=()

	# Bash replaces only $2: what follows a quote, or the colon in sched:sched_switch.
	_pmucat_split "${line%"${2-${line##* }}"}"
	kept=${words[-1]}
	_pmucat_split "$line"
	while IFS= read -r candidate; do
		_pmucat_quote "${candidate:${#kept}}"
	done < <("${1/#\~\//$HOME/}" complete -- "${words[@]:1}" 2>/dev/null)
	((${#COMPREPLY[@]} == 1)) || return 0
	[[ ${COMPREPLY[0]} == *[=/:] ]] && compopt -o nospace 2>/dev/null
	# Bash closes an open quote, unless the text ends in that character.
	[[ $quote && ${COMPREPLY[0]} == *"$quote" ]] && COMPREPLY[0]+=$quote
	return 0
}

# Where nothing is offered, file names are.
complete -o default -F _pmucat pmucat
