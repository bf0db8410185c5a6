package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// cutLinker returns what follows a linker's name.
func cutLinker(text string) (rest string, ok bool) {
	program, rest, ok := strings.Cut(text, ": ")
	hasDrive := scan.At(program, 1) == ':'
	if !ok || strings.Contains(program, " ") && !hasDrive {
		return rest, false
	}
	name := strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe")
	switch name {
	case "ld", "ld.bfd", "ld.gold", "ld.lld", "ld64.lld", "lld", "lld-link", "mold":
		return rest, true
	}
	return rest, strings.HasSuffix(name, "-ld")
}

// parseLinker reads a linker's message, which often lacks both a line and a severity.
func parseLinker(text string) (h head, ok bool) {
	h = head{level: pipeline.Error, message: text, style: linker}
	if strings.HasSuffix(text, ":") && scan.HasPrefix(text, "Undefined symbols for architecture ", "duplicate symbol ") {
		return h, true
	}
	rest, named := cutLinker(text)
	if !named {
		rest = text
	}
	// "main.c:(.text+0x3d): undefined reference to `f'": the offset says nothing to a reader.
	where, message, _ := strings.Cut(rest, ": ")
	if scan.HasPrefix(strings.TrimPrefix(message, "error: "), "undefined reference to ", "multiple definition of ", "more undefined references to ") {
		h.place, _, _ = cutPlace(where + ":")
		if !named && !scan.IsFile(h.place.File) && !strings.HasSuffix(h.place.File, ")") {
			return h, false
		}
		h.message = message
		if strings.HasPrefix(message, "more ") {
			h.level = pipeline.Info
		}
		return h, true
	}
	switch {
	case !named || scan.HasPrefix(rest, "symbol(s) not found", "final link failed: bad value", "final link failed: nonrep") || strings.Contains(rest, "duplicate symbols for "):
		return h, false
	case strings.HasPrefix(rest, "warning: ") || strings.HasPrefix(message, "warning: "):
		h.level = pipeline.Warn
	case scan.HasPrefix(rest, "NOTE: ", "note: ", "skipping ") || scan.HasSuffix(rest, "first defined here", "previous definition here"):
		h.level = pipeline.Info
	}
	return h, true
}
