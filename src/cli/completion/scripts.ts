// Each shell only asks windlass what fits, so no script goes stale. An answer of `FILES` alone hands over to the shell.
export const FILES = ':files';

export const SCRIPTS = {
  bash: `_windlass() {
  local words line=\${COMP_LINE:0:COMP_POINT} answers answer
  read -ra words <<<"$line"
  [[ $line == *' ' ]] && words+=('')
  COMPREPLY=()
  answers=$("\${words[0]}" complete -- "\${words[@]:1}" 2>/dev/null)
  if [[ $answers == ${FILES} ]]; then
    compopt -o default 2>/dev/null
    return
  fi
  while IFS=$'\\t' read -r answer _; do
    [[ -n $answer ]] && COMPREPLY+=("$(printf %q "$answer")")
  done <<<"$answers"
}
complete -F _windlass windlass
`,
  zsh: `#compdef windlass
_windlass() {
  local -a answers
  answers=(\${(f)"$(\${words[1]} complete -- "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  if [[ $answers == ${FILES} ]]; then
    _files
  else
    answers=("\${(@)\${(@)answers//:/\\\\:}//$'\\t'/:}")
    _describe windlass answers
  fi
}
if [[ $funcstack[1] == _windlass ]]; then _windlass; else compdef _windlass windlass; fi
`,
  fish: `function __windlass
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l answers ($words[1] complete -- $words[2..] "$current" 2>/dev/null)
    if test "$answers" = ${FILES}
        __fish_complete_path "$current"
    else
        string join -- \\n $answers
    end
end
complete -c windlass -f -a '(__windlass)'
`,
} as const;
