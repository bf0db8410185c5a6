package cli

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"unicode"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

func completionCommand() *command {
	return &command{
		name:      "completion",
		arguments: "bash|zsh|fish",
		summary:   "Print a shell's completion script",
		examples: `
  source <(pith completion bash)
  source <(pith completion zsh)
  pith completion fish | source`,
		declare: func(c *call) func(context.Context, []string) error {
			return func(_ context.Context, args []string) error {
				scripts := map[string]func(all []completion, formatNames string) string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}
				if len(args) != 1 || scripts[args[0]] == nil {
					return usageErrorf("completion takes one of bash, zsh and fish")
				}
				// A shell runs this as it starts, so a bad file costs only the declared names.
				if err := c.loadFormats(); err != nil {
					c.say(err.Error())
				}
				return c.print(scripts[args[0]](completions(), c.formatNames()))
			}
		},
	}
}

// A completion is what can follow a command.
type completion struct {
	*command
	flags []*flag.Flag
	// words are the arguments, if there are only a few: "bash|zsh|fish".
	words string
}

func completions() (all []completion) {
	for _, cmd := range commands() {
		c, next := &call{}, completion{command: cmd}
		c.prepare(cmd)
		c.flags.VisitAll(func(f *flag.Flag) { next.flags = append(next.flags, f) })
		for word := range strings.FieldsSeq(cmd.arguments) {
			if strings.Contains(word, "|") {
				next.words = strings.ReplaceAll(word, "|", " ")
			}
		}
		all = append(all, next)
	}
	return all
}

// formatNames leaves out the names that a shell would not take as one plain word.
func (c *call) formatNames() string {
	names := []string{formats.Auto, string(pipeline.Tests), string(pipeline.Build), string(pipeline.Logs)}
	for _, format := range c.listedFormats() {
		if !strings.ContainsFunc(format.Name, needsQuoting) {
			names = append(names, format.Name)
		}
	}
	return strings.Join(names, " ")
}

func needsQuoting(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.+", r)
}

// quoted makes text one word, in all three shells.
func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func bashScript(all []completion, formatNames string) string {
	var names, cases strings.Builder
	for _, c := range all {
		names.WriteString(c.name + " ")
		fmt.Fprintf(&cases, "    %s) words='%s' flags='", c.name, c.words)
		for _, f := range c.flags {
			cases.WriteString("-" + f.Name + " ")
		}
		cases.WriteString("' ;;\n")
	}
	return `_pith() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words flags
  case ${COMP_WORDS[1]} in
` + cases.String() + `  esac
  if [[ $COMP_CWORD == 1 || ${COMP_WORDS[1]} == help ]]; then words='` + names.String() + `help'
  elif [[ $previous == -- ]]; then words=$(compgen -c -- "$current")
  elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then words=
  elif [[ $previous == -format || $previous == --format ]]; then words='` + formatNames + `'
  elif [[ $current == --* ]]; then words=" $flags" words=${words// -/ --}
  elif [[ $current == -* ]]; then words=$flags
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _pith pith
`
}

func zshScript(all []completion, formatNames string) string {
	var names, cases strings.Builder
	escape := strings.NewReplacer("[", `\[`, "]", `\]`, ":", `\:`)
	for _, c := range all {
		names.WriteString("    " + quoted(c.name+":"+c.summary) + "\n")
		cases.WriteString("    " + c.name + ") _arguments -S")
		for _, f := range c.flags {
			value, usage := flag.UnquoteUsage(f)
			spec := "*-" + f.Name + "[" + escape.Replace(usage) + "]"
			if f.Name == "format" {
				spec += ":format:(" + formatNames + ")"
			} else if takesValue(f) {
				spec += ":" + escape.Replace(value) + ":_default"
			}
			cases.WriteString(" \\\n      " + quoted(spec))
		}
		switch {
		case c.wraps:
			cases.WriteString(" '*::command:_normal' ;;\n")
		case c.words != "":
			cases.WriteString(" '1:name:(" + c.words + ")' ;;\n")
		default:
			cases.WriteString(" '*:file:_files' ;;\n")
		}
	}
	return `#compdef pith
_pith() {
  local -a subcommands=(
` + names.String() + `  )
  if (( CURRENT == 2 )); then _describe command subcommands; return; fi
  shift words; (( CURRENT-- ))
  case $words[1] in
` + cases.String() + `  esac
}
if [[ $funcstack[1] == _pith ]]; then _pith "$@"; else compdef _pith pith; fi
`
}

func fishScript(all []completion, formatNames string) string {
	var script strings.Builder
	for _, c := range all {
		fmt.Fprintf(&script, "complete -c pith -n __fish_use_subcommand -f -a %s -d %s\n", c.name, quoted(c.summary))
		within := "complete -c pith -n '__fish_seen_subcommand_from " + c.name + "'"
		if c.words != "" {
			fmt.Fprintf(&script, "%s -f -a '%s'\n", within, c.words)
		}
		for _, f := range c.flags {
			_, usage := flag.UnquoteUsage(f)
			fmt.Fprintf(&script, "%s -o %s -d %s", within, f.Name, quoted(usage))
			if f.Name == "format" {
				fmt.Fprintf(&script, " -x -a '%s'", formatNames)
			} else if takesValue(f) {
				script.WriteString(" -r")
			}
			script.WriteString("\n")
		}
	}
	return script.String()
}
