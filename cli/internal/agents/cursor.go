package agents

import "path/filepath"

func cursor() *Agent { return &Agent{Name: "cursor", layout: cursorLayout} }

func cursorLayout(place Place) layout {
	dir := filepath.Join(place.Dir, ".cursor")
	l := layout{base: place.Dir, serverFile: filepath.Join(dir, "mcp.json"), server: jsonServer{comments: true}}
	if place.User {
		l.note = "Cursor keeps a user's rules in its own settings, not in a file. Paste these there, under Rules:\n\n" + instructionText
		return l
	}
	l.instructionFiles = []string{filepath.Join(dir, "rules", "pith.mdc")}
	l.frontMatter = "---\ndescription: Run tests and builds through pith\nalwaysApply: true\n---\n"
	return l
}
