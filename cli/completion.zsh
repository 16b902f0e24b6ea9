#compdef pmucat
# Zsh completion for pmucat. `pmucat complete` knows what can come next, and compadd
# quotes it.

local -a typed candidates
local any_case='m:{a-zA-Z}={A-Za-z}' current=$PREFIX

typed=("${(@Q)words[1,CURRENT-1]}")
typed=("${(@)typed/#\~\//$HOME/}")
[[ $compstate[quote] == \' ]] || current=${(Q)current}
candidates=(${(f)"$($typed[1] complete -- "${(@)typed[2,-1]}" "$current" 2>/dev/null)"})

if (($#candidates)); then
	compadd -M $any_case -S '' -- ${(M)candidates:#*[=/:]}
	compadd -M $any_case -- ${candidates:#*[=/:]}
	return 0
fi
compset -P '--*='
_files
