# Written by `pith init`. An agent's Bash or zsh reads this as it starts, and
# hands its line to pith if that is a test or a build. Any other line, and any
# line if pith is missing, goes on in the same shell. So does a line with
# arguments of its own, which is a program's and not the model's.
if [ -n "${PITH_BASH_ENV-}" ] && [ -n "${BASH_VERSION-}" ] && [ -r "$PITH_BASH_ENV" ]; then
	. "$PITH_BASH_ENV"
fi
if [ -z "${PITH_IN_SHELL-}" ] && [ -n "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" ]; then
	if [ -n "${ZSH_VERSION-}" ]; then
		pith_line=$ZSH_EXECUTION_STRING pith_shell=${ZSH_ARGZERO:-zsh} pith_login=false
		if [[ -o login ]]; then pith_login=true; fi
	else
		pith_line=$BASH_EXECUTION_STRING pith_shell=$BASH pith_login=false
		if shopt -q login_shell; then pith_login=true; fi
	fi
	# Codex first starts a shell that only restores variables and then becomes the real one.
	if [[ $pith_line != __CODEX_SNAPSHOT_* ]]; then
		if [ $# -eq 0 ] && command pith shell -check -agent AGENT -- "$pith_line" </dev/null >/dev/null 2>&1; then
			exec pith shell -agent AGENT -shell "$pith_shell" -login="$pith_login" -- "$pith_line"
		fi
		export PITH_IN_SHELL=1
	fi
	unset pith_line pith_shell pith_login
fi
