// Package source recognises a line of a project's code wherever edits move it.
package source

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/pith/pith/internal/lazy"
	"github.com/pith/pith/pipeline"
)

const (
	// A larger file is generated, and has no assertions that anyone edits.
	maxFileBytes = 2 << 20
	// maxBytes bounds what one run reads, and with that its time and memory.
	maxBytes = 16 << 20
)

// heading matches the start of a function or a test, up to its name.
var heading = lazy.Regexp(`^(?:(?:export|async|pub|public|private|static) )*(?:(?:func|def|fn|fun|function|void) (?:\([^)]*\) )?\w+|(?:it|test)[( ]["'][^"']*)`)

// A Tree reads the files that a command's output names.
type Tree struct {
	dir string
	// files holds a fingerprint for each line of each file that was asked for.
	files map[string][]uint64
	// importers holds the text of the files that Imports has read.
	importers map[string]string
	// testFunctions holds those of each Go package that was asked for, or nil if they are unknown.
	testFunctions map[string]map[string]bool
	read          int64
}

// In returns the tree of a command that runs in dir.
func In(dir string) *Tree {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return &Tree{dir: dir, files: map[string][]uint64{}, importers: map[string]string{}, testFunctions: map[string]map[string]bool{}}
}

// Fingerprint returns a hash of a line's text, its function, and how many lines
// of that function have the same text before it. It is 0 if the line cannot be read.
// Scope is the package of a Go test, for which Go prints no directory.
func (t *Tree) Fingerprint(scope string, place pipeline.Place) uint64 {
	key := scope + "\x00" + place.File
	lines, isKnown := t.files[key]
	if !isKnown {
		lines = fingerprints(t.text(t.find(scope, place.File)))
		t.files[key] = lines
	}
	if place.Line < 1 || place.Line > len(lines) {
		return 0
	}
	return lines[place.Line-1]
}

// Imports reports whether a Go file imports the package in dir.
func (t *Tree) Imports(file, dir string) bool {
	if _, isRead := t.importers[file]; !isRead {
		t.importers[file] = t.text(filepath.Join(t.dir, file))
	}
	return strings.Contains(t.importers[file], "/"+dir+`"`)
}

func (t *Tree) find(scope, file string) string {
	switch {
	case filepath.IsAbs(file):
		return file
	case filepath.Ext(file) == ".go" && filepath.Base(file) == file:
		return filepath.Join(cmp.Or(t.packageDir(scope), t.dir), file)
	}
	return filepath.Join(t.dir, file)
}

var moduleLine = lazy.Regexp(`(?m)^module\s+"?([^\s"]+)`)

// packageDir returns "" for a package that is in no module around the command.
func (t *Tree) packageDir(importPath string) string {
	for dir := t.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		module := moduleLine().FindStringSubmatch(t.text(filepath.Join(dir, "go.mod")))
		if module == nil {
			continue
		}
		if within, isInModule := strings.CutPrefix(importPath+"/", module[1]+"/"); isInModule {
			return filepath.Join(dir, within)
		}
	}
	return ""
}

// text returns "" for what is not a regular file of a modest size.
func (t *Tree) text(file string) string {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	if info.Size() == 0 || info.Size() > min(maxFileBytes, maxBytes-t.read) {
		return ""
	}
	t.read += info.Size()
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	return string(data)
}

func fingerprints(text string) (lines []uint64) {
	function, uses := "", map[string]int{}
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		if name := heading().FindString(line); name != "" {
			function = name
			uses = map[string]int{}
		}
		uses[line]++
		lines = append(lines, xxh3.HashString(function+"\n"+line+"\n"+strconv.Itoa(uses[line])))
	}
	return lines
}
