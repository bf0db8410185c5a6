package normalize

import "strings"

// AppendPrinted is AppendStable for a line that a program prints as it runs. It
// also leaves out temporary paths, and numbers named as a process, a port or a seed.
func AppendPrinted(stable []byte, text string) []byte {
	var (
		kept     strings.Builder
		previous string
	)
	kept.Grow(len(text))
	for word := range strings.SplitAfterSeq(text, " ") {
		kept.WriteString(stablePart(previous, word))
		if word != " " {
			previous = word
		}
	}
	return AppendStable(stable, kept.String())
}

// stablePart returns as much of a word as the next run would print too.
func stablePart(previous, word string) string {
	for _, dir := range []string{"/tmp/", "/var/folders/", `\Temp\`} {
		if lead, _, isTemporary := strings.Cut(word, dir); isTemporary {
			return lead + " "
		}
	}
	first := strings.IndexAny(word, "0123456789")
	if first < 0 {
		return word
	}
	lead, rest := word[:first], strings.TrimLeft(word[first:], "0123456789")
	if isProcessTag(previous, lead, rest) || namesRandomNumber(previous+lead) {
		return strings.TrimSuffix(lead, "-") + rest
	}
	return word
}

// isProcessTag recognises "[4711] ready" and "worker[4711]: ready", but not the list in "got [4711]".
func isProcessTag(previous, lead, rest string) bool {
	opensLine := previous == "" && lead == "[" && strings.HasPrefix(rest, "] ")
	return opensLine || strings.HasSuffix(lead, "[") && strings.HasPrefix(rest, "]: ")
}

// namesRandomNumber reports whether text ends in the name of a number that each run draws anew.
func namesRandomNumber(text string) bool {
	text = strings.ToLower(strings.TrimRight(text, ` :=#"'(-`))
	name := text[strings.LastIndexFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })+1:]
	switch name {
	case "pid", "ppid", "process", "port", "seed", "shuffle":
		return true
	}
	return strings.HasSuffix(text, "(node")
}
