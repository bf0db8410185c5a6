package agents

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// files maps paths to contents. A folder's is "/".
type files map[string]string

// scratch makes a folder that is the home directory too, and fills it.
func scratch(t *testing.T, contents files) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME", "ZDOTDIR", "BASH_ENV", "PITH_BASH_ENV"} {
		t.Setenv(name, "")
	}
	if cache, err := os.UserCacheDir(); err != nil || os.MkdirAll(cache, 0o700) != nil {
		t.Fatal("no cache directory")
	}
	for path, text := range contents {
		write(t, filepath.Join(dir, path), text)
	}
	return dir
}

func snapshot(t *testing.T, dir string) files {
	t.Helper()
	all := files{}
	if err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(filepath.Join(dir, path))
		all[path] = string(data)
		if entry.IsDir() {
			all[path] = "/"
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return all
}

func apply(t *testing.T, agent string, request Request) *Plan {
	t.Helper()
	plan, err := find(agent).Plan(request)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range plan.Changes {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
	return plan
}

// roundTrip sets an agent up in two steps, repeats that, undoes it, and returns
// the files as they were in between.
func roundTrip(t *testing.T, agent string, place Place) files {
	t.Helper()
	before := snapshot(t, place.Dir)
	apply(t, agent, Request{Place: place})
	apply(t, agent, Request{Place: place, MCP: true})
	during := snapshot(t, place.Dir)
	if plan := apply(t, agent, Request{Place: place, MCP: true}); len(plan.Changes) > 0 {
		t.Errorf("repeating changes:\n%s", plan.Changes[0].Diff())
	}
	apply(t, agent, Request{Place: place, Undo: true})
	if slices.ContainsFunc(find(agent).layout(place).wiring, func(s slot) bool { return s.isShared }) {
		apply(t, agent, Request{Place: Place{Dir: place.Dir, User: true}, Undo: true})
	}
	if after := snapshot(t, place.Dir); !maps.Equal(before, after) {
		t.Errorf("undoing gives\n%q\nfor\n%q", after, before)
	}
	return during
}

func TestWhereEachAgentIsSetUp(t *testing.T) {
	const lines, server = "pith expand REF", `"command": "pith",`
	for _, c := range []struct {
		agent string
		user  bool
		want  files
	}{
		{"claude", false, files{".claude/rules/pith.md": lines, ".claude/settings.json": "pith hook claude", ".mcp.json": server}},
		{"claude", true, files{".claude/rules/pith.md": lines, ".claude/settings.json": `"timeout": 30` + "\n", ".claude.json": server}},
		{"codex", false, files{"AGENTS.md": lines, ".codex/config.toml": "[mcp_servers.pith]"}},
		{"codex", true, files{".codex/AGENTS.md": lines, ".codex/config.toml": "[mcp_servers.pith]"}},
		{"cursor", false, files{".cursor/rules/pith.mdc": "alwaysApply: true\n---\n\n" + blockStart, ".cursor/mcp.json": server}},
		{"cursor", true, files{".cursor/mcp.json": server}},
	} {
		got := roundTrip(t, c.agent, Place{Dir: scratch(t, nil), User: c.user})
		maps.DeleteFunc(got, func(path, text string) bool {
			return text == "/" || path == ".zshenv" || path == ".config/pith/codex.sh" // Codex's own tests see to these.
		})
		if len(got) != len(c.want) {
			t.Errorf("%s: got %q", c.agent, got)
		}
		for path, part := range c.want {
			mustHold(t, got[path], part)
		}
	}
}

func TestTheAgentsOwnHomeIsUsed(t *testing.T) {
	for agent, c := range map[string][2]string{
		"claude":   {"CLAUDE_CONFIG_DIR", "moved/.claude.json"},
		"codex":    {"CODEX_HOME", "moved/AGENTS.md"},
		"gemini":   {"GEMINI_CLI_HOME", "moved/.gemini/settings.json"},
		"opencode": {"XDG_CONFIG_HOME", "moved/opencode/pith.md"},
		"copilot":  {"COPILOT_HOME", "moved/hooks/pith.json"},
	} {
		dir := scratch(t, nil)
		if err := os.Mkdir(filepath.Join(dir, "moved"), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv(c[0], filepath.Join(dir, "moved"))
		mustHold(t, roundTrip(t, agent, Place{Dir: dir, User: true})[c[1]], "pith")
	}
}

func TestInstructionsGoIntoTheFileThatIsRead(t *testing.T) {
	for _, c := range []struct{ agent, path, text string }{
		{"claude", "CLAUDE.md", "# Shop\n"},
		{"claude", ".claude/CLAUDE.md", "no line end"},
		{"codex", "AGENTS.override.md", "one\r\ntwo\r\n"},
		{"codex", "AGENTS.md", ""},
		{"gemini", "GEMINI.md", "\ufeffblank lines\n\n\n"},
	} {
		got := roundTrip(t, c.agent, Place{Dir: scratch(t, files{c.path: c.text})})[c.path]
		if !strings.HasPrefix(got, c.text) || !strings.Contains(got, inLineEndsOf(c.text, blockStart+"\n## Test and build output\n")) {
			t.Errorf("%s: got %q", c.path, got)
		}
	}
}

func TestSettingsKeepTheirLayout(t *testing.T) {
	const before = "{\r\n\t\"z\": 1.0, // why\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"command\": \"db\"} // ours\r\n\t},\r\n\t\"a\": \"\\u00e9<\"\r\n}"
	const want = "{\r\n\t\"z\": 1.0, // why\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {\"command\": \"db\"}, // ours\r\n" +
		"\t\t\"pith\": {\r\n\t\t\t\"command\": \"pith\",\r\n\t\t\t\"args\": [\r\n\t\t\t\t\"mcp\"\r\n\t\t\t]\r\n\t\t}\r\n\t},\r\n\t\"a\": \"\\u00e9<\"\r\n}"
	if got := roundTrip(t, "cursor", Place{Dir: scratch(t, files{".cursor/mcp.json": before}), User: true})[".cursor/mcp.json"]; got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

var oddSettings = []string{
	"", "\n", "{}", "{ }\n", "\ufeff{}\n", `{"a":1}`, `{"hooks":{}}`, `{"hooks":{"AfterTool":[]},"mcpServers":{}}`, "{\n  \"a\": [1,],\n}\n",
	"// top\n{\n  // only\n}\n", "{\"hooks\": { /* none */ }}", `{"hooks":1,"hooks":{"BeforeTool":[]}}`, "{\"a\": 1 // end\n}",
	"{\n    \"hooks\": {\n        \"AfterTool\": [\n            {\"matcher\": \"x\", \"hooks\": [{\"command\": \"lint\"}]}\n        ]\n    }\n}\n",
}

func TestUndoGivesBackOddSettings(t *testing.T) {
	for _, text := range oddSettings {
		got := roundTrip(t, "gemini", Place{Dir: scratch(t, files{".gemini/settings.json": text})})
		mustHold(t, got[".gemini/settings.json"], `"mcp"`)
	}
	for _, text := range []string{"", "model = 'x' # mine", "[mcp_servers.db]\r\ncommand = 'db'\r\n"} {
		got := roundTrip(t, "codex", Place{Dir: scratch(t, files{".codex/config.toml": text})})
		mustHold(t, got[".codex/config.toml"], text, "[mcp_servers.pith]")
	}
}

func TestUndoKeepsWhatTheUserHasAddedOrChanged(t *testing.T) {
	const server = `{"mcpServers":{"pith":{"command":"pith","args":["mcp"],"env":{"PITH_BUDGET":"9000"}}}}`
	dir := scratch(t, files{
		"CLAUDE.md":             "above\n\n" + blockStart + "\nolder lines\n" + blockEnd + "\n\nbelow\n",
		".claude/settings.json": `{"hooks":{"PostToolUse":[{"matcher":"Bash","hooks":[{"command":"/opt/pith hook claude -budget 9000"},{"command":"lint"}]}]},"model":"x"}`,
		".mcp.json":             server,
	})
	if plan := apply(t, "claude", Request{Place: Place{Dir: dir}, MCP: true}); len(plan.Changes) != 2 || len(plan.Changes[1].Added) != 1 {
		t.Errorf("%d files change, want only the instructions and the hook that is missing", len(plan.Changes))
	}
	apply(t, "claude", Request{Place: Place{Dir: dir}, Undo: true})
	got := snapshot(t, dir)
	for path, want := range (files{
		"CLAUDE.md":             "above\n\nbelow\n",
		".claude/settings.json": `{"hooks":{"PostToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"}]}]},"model":"x"}`,
		".mcp.json":             server,
	}) {
		if got[path] != want {
			t.Errorf("%s: got %q, want %q", path, got[path], want)
		}
	}
	for text, want := range map[string]string{
		"a = 1\n\n" + tomlServerEntry + "\n[b]\n": "a = 1\n\n[b]\n",
		tomlServerEntry + "enabled = false\n":     tomlServerEntry + "enabled = false\n",
	} {
		if got, err := (tomlServer{}).remove(text); got != want {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestFilesThatAreNotUnderstoodAreRefused(t *testing.T) {
	for _, bad := range []files{
		{".codex/hooks.json": `{"hooks": `},
		{".codex/hooks.json": `{"a": 1,}`},
		{".codex/hooks.json": `[]`},
		{".claude/settings.json": `{"hooks": []}`},
		{".claude/settings.json": `{"hooks": {"PostToolUse": {}}}`},
		{".codex/hooks.json/folder": ""},
		{".codex/config.toml": "[open"},
		{".codex/config.toml": "mcp_servers = {db = {command = 'db'}}"},
		{"AGENTS.md": blockStart + "\nthe user's own lines\n"},
		{"AGENTS.md": "\xff\xfea\x00"},
	} {
		dir := scratch(t, bad)
		_, codexErr := codex().Plan(Request{Place: Place{Dir: dir}, MCP: true})
		_, claudeErr := claude().Plan(Request{Place: Place{Dir: dir}, MCP: true})
		if err := cmp.Or(codexErr, claudeErr); err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestLinksAndPermissionsStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege, and there are no modes")
	}
	dir := scratch(t, files{"dotfiles/settings.json": "{}\n", "AGENTS.md": "shared\n", "dotfiles/claude/keep": ""})
	target := filepath.Join(dir, "dotfiles/settings.json")
	links := files{".claude": "dotfiles/claude", "dotfiles/claude/settings.json": "../settings.json", "CLAUDE.md": "AGENTS.md"}
	for link, to := range links {
		if err := os.Symlink(to, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(target, 0o660); err != nil {
		t.Fatal(err)
	}
	during := roundTrip(t, "claude", Place{Dir: dir})
	mustHold(t, during["dotfiles/settings.json"]+during["AGENTS.md"], "pith hook claude", blockStart)
	for link, want := range links {
		if to, err := os.Readlink(filepath.Join(dir, link)); to != want {
			t.Errorf("%s: %q, %v", link, to, err)
		}
	}
	if info, err := os.Stat(target); err != nil || info.Mode() != 0o660 || os.Chmod(target, 0o444) != nil {
		t.Fatalf("got %v, %v", info, err)
	}
	if _, err := claude().Plan(Request{Place: Place{Dir: dir}}); err == nil {
		t.Error("a read-only file is not refused")
	}
}

func TestAFileThatChangesMeanwhileIsKept(t *testing.T) {
	dir := scratch(t, nil)
	plan, err := cursor().Plan(Request{Place: Place{Dir: dir}})
	if err != nil {
		t.Fatal(err)
	}
	write(t, plan.Changes[0].Path, "theirs")
	if plan.Changes[0].Apply() == nil {
		t.Error("it was overwritten")
	}
}

// FuzzSettings checks that the hook can be added to any settings that are
// accepted, and that taking it out leaves their meaning but for empty parts.
func FuzzSettings(f *testing.F) {
	for _, text := range oddSettings {
		f.Add(text)
	}
	meaning := func(t *testing.T, text string) map[string]any {
		t.Helper()
		text = strings.TrimPrefix(text, byteOrderMark)
		if strings.TrimSpace(text) == "" {
			text = "{}"
		}
		plain, err := hujson.Standardize([]byte(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		settings, _ := gjson.ParseBytes(plain).Value().(map[string]any)
		delete(settings, "hooks")
		return settings
	}
	hook := hookEntry{agent: "gemini", event: "AfterTool", matcher: "run_shell_command", comments: true}
	f.Fuzz(func(t *testing.T, text string) {
		added, err := hook.add(text)
		if err != nil {
			return
		}
		again, _ := hook.add(added)
		removed, err := hook.remove(added)
		reversible := err == nil && again == added && removed != added
		keepsMeaning := func(changed string) bool { return reflect.DeepEqual(meaning(t, text), meaning(t, changed)) }
		if !reversible || !keepsMeaning(added) || !keepsMeaning(removed) {
			t.Errorf("%q became %q, and then %q, %v", text, added, removed, err)
		}
	})
}

func TestMarkersInASentenceAreTheUsersText(t *testing.T) {
	text := "pith starts at `" + blockStart + "`.\nNever deploy on Friday.\nIt stops at `" + blockEnd + "`.\n"
	added, _ := instructions{}.add(text)
	if removed, err := (instructions{}).remove(added); err != nil || removed != text || !strings.Contains(added, instructionText) {
		t.Errorf("added %q, and removed %q, %v", added, removed, err)
	}
}
