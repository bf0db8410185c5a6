package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pith/pith"
)

func TestClaudesEarlierHookIsBroughtUpToDate(t *testing.T) {
	const earlier = `{"hooks":{"PostToolUse":[{"matcher":"Bash","hooks":[{"type":"command","command":"pith hook claude","timeout":30}]}]}}`
	dir := scratch(t, files{".claude/settings.json": earlier})
	apply(t, "claude", Request{Place: Place{Dir: dir}})
	hooks := gjson.Get(snapshot(t, dir)[".claude/settings.json"], "hooks")
	for path, want := range map[string]string{
		"PostToolUse.#.matcher":          `["Bash|PowerShell"]`,
		"PostToolUse.#.hooks.0.command":  `["pith hook claude; exit 0"]`,
		"SessionStart.#.hooks.0.command": `["pith hook claude; exit 0"]`,
	} {
		if got := hooks.Get(path).Raw; got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestClaudesSessionScriptKeepsOtherLinesAndGetsPithsOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the shell is not wired there")
	}
	path := filepath.Join(t.TempDir(), "session.sh")
	write(t, path, "export CI=1")
	t.Setenv("CLAUDE_ENV_FILE", path)
	for range 2 {
		if reply := respond(t, "claude", `{"hook_event_name":"SessionStart"}`, pith.Options{}); reply != nil {
			t.Errorf("the model would be given %s", reply)
		}
	}
	script, err := os.ReadFile(path)
	if err != nil || !strings.HasPrefix(string(script), "export CI=1\n") || strings.Count(string(script), "exec pith shell") != 1 {
		t.Errorf("got %s, %v", script, err)
	}
}
