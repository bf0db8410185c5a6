package agents

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

//go:embed opencode.js
var openCodePlugin string

func opencode() *Agent { return &Agent{Name: "opencode", layout: openCodeLayout} }

// openCodeLayout keeps the instructions in a file of their own: a new AGENTS.md
// would stop OpenCode from reading CLAUDE.md.
func openCodeLayout(place Place) layout {
	l := layout{base: place.Dir, probe: probeOpenCode}
	dir, listed := filepath.Join(place.Dir, ".opencode"), ".opencode/pith.md"
	if place.User {
		dir = filepath.Join(place.Dir, ".config", "opencode")
		listed = "~/.config/opencode/pith.md"
		if moved := os.Getenv("XDG_CONFIG_HOME"); moved != "" && filepath.Join(moved, "opencode") != dir {
			l.base = moved
			dir = filepath.Join(moved, "opencode")
			listed = filepath.Join(dir, "pith.md")
		}
	}
	l.instructionFiles = []string{filepath.Join(dir, "pith.md")}
	l.server = jsonServer{comments: true, section: "mcp", entry: `{"type":"local","command":["pith","mcp"]}`}
	l.serverFile = filepath.Join(dir, "opencode.json")
	if !exists(l.serverFile) && exists(l.serverFile+"c") {
		l.serverFile += "c"
	}
	l.pointers = []slot{{part: listedInstructions(listed), name: "path of the instructions", path: l.serverFile}}
	// On Windows its shell is PowerShell, which reads no such start-up file.
	if runtime.GOOS != "windows" {
		l.wiring = []slot{{part: openCodePluginFile(), name: "plugin", path: filepath.Join(dir, "plugins", "pith.js")}}
	}
	return l
}

// openCodePluginFile has the start-up file in it as a template literal.
func openCodePluginFile() ownFile {
	escaped := strings.NewReplacer(`\`, `\\`, "`", "\\`", "${", `\${`).Replace(startupFile("opencode").text)
	return ownFile{strings.Replace(openCodePlugin, "STARTUP", "`"+escaped+"`", 1)}
}

// probeOpenCode does what the plugin does, which only OpenCode can run.
func probeOpenCode(ctx context.Context, scratch probeDir) (string, error) {
	path := filepath.Join(string(scratch), "startup.sh")
	if err := os.WriteFile(path, []byte(startupFile("opencode").text), 0o600); err != nil {
		return "", err
	}
	return scratch.run(ctx, []string{"BASH_ENV=" + path}, "bash", "-c", probeLine)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// listedInstructions is a file's path among the "instructions" in OpenCode's settings.
type listedInstructions string

func (l listedInstructions) index(doc *document) int {
	return slices.IndexFunc(doc.get("instructions").Array(), func(path gjson.Result) bool { return path.Str == string(l) })
}

func (l listedInstructions) add(text string) (string, error) {
	return editJSON(text, true, func(doc *document) error {
		if doc.get("instructions").IsArray() && l.index(doc) >= 0 {
			return nil
		}
		return doc.push([]string{"instructions"}, string(gjson.AppendJSONString(nil, string(l))))
	})
}

func (l listedInstructions) remove(text string) (string, error) {
	return editJSON(text, true, func(doc *document) error {
		at := l.index(doc)
		if at < 0 || !doc.get("instructions").IsArray() {
			return nil
		}
		return doc.remove([]string{"instructions", strconv.Itoa(at)})
	})
}
