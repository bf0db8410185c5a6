//go:build unix

package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pith/pith"
)

const geminiKey = "GEMINI_API_KEY=mine\n"

func TestGeminiIsWiredThroughItsEnvFile(t *testing.T) {
	for _, own := range []files{nil, {".gemini/.env": geminiKey}, {".gemini/.env": "# mine\r\n", ".env": geminiKey}} {
		for _, user := range []bool{false, true} {
			dir := scratch(t, own)
			got := roundTrip(t, "gemini", Place{Dir: dir, User: user})
			mustHold(t, got[".gemini/.env"], own[".gemini/.env"], `BASH_ENV="`+filepath.Join(dir, ".gemini", "pith.sh")+`"`)
			mustHold(t, got[".gemini/settings.json"], `"command": "pith"`)
			mustHold(t, got[".gemini/pith.sh"], "pith shell -agent gemini")
			mustHold(t, got["GEMINI.md"]+got[".gemini/GEMINI.md"], wiredText)
			if isIgnored := strings.Contains(got[".gemini/.gitignore"], "/.env\n"); isIgnored == user {
				t.Errorf("user %t: the ignore rules are %q", user, got[".gemini/.gitignore"])
			}
		}
	}
}

func TestGeminiNeverHidesAnEnvFile(t *testing.T) {
	for _, path := range []string{"work/shop/.env", "work/.env", ".gemini/.env"} {
		home := scratch(t, files{"work/shop/go.mod": ""})
		place := Place{Dir: filepath.Join(home, "work", "shop")}
		apply(t, "gemini", Request{Place: place})
		write(t, filepath.Join(home, path), geminiKey)

		plan := apply(t, "gemini", Request{Place: place})
		got := snapshot(t, place.Dir)
		mustHold(t, strings.Join(plan.Notes, "\n"), "stop reading "+filepath.Join(home, path))
		mustHold(t, got["GEMINI.md"], instructionText)
		if _, isThere := got[".gemini"]; isThere {
			t.Errorf("%s is hidden by %q", path, got)
		}
	}
}

func TestGeminiFollowsAProjectThatHasMoved(t *testing.T) {
	home := scratch(t, files{"old/.gemini/.env": geminiKey})
	apply(t, "gemini", Request{Place: Place{Dir: filepath.Join(home, "old")}})
	if err := os.Rename(filepath.Join(home, "old"), filepath.Join(home, "new")); err != nil {
		t.Fatal(err)
	}
	apply(t, "gemini", Request{Place: Place{Dir: filepath.Join(home, "new")}})
	want := geminiKey + "\n" + bashEnvStart + `"` + home + "/new/.gemini/pith.sh\"\n"
	if got := snapshot(t, home)["new/.gemini/.env"]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGeminiRefusesWhatBashEnvCannotCarry(t *testing.T) {
	home := scratch(t, files{"own/.gemini/.env": "export BASH_ENV=/etc/mine\n", "$(date)/go.mod": ""})
	for dir, want := range map[string]string{"own": "rename that to PITH_BASH_ENV", "$(date)": "cannot be the value of BASH_ENV"} {
		_, err := find("gemini").Plan(Request{Place: Place{Dir: filepath.Join(home, dir)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", dir, err)
		}
	}
}

func TestGeminiHookIsRetired(t *testing.T) {
	const settings = `{"theme":"x","hooks":{"AfterTool":[{"matcher":"run_shell_command","hooks":[{"type":"command","command":"pith hook gemini"}]}]}}`
	dir := scratch(t, files{".gemini/settings.json": settings})
	apply(t, "gemini", Request{Place: Place{Dir: dir}, NoHook: true})
	if got := snapshot(t, dir)[".gemini/settings.json"]; got != `{"theme":"x"}` {
		t.Errorf("got %s", got)
	}
	payload := `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"go test"},` +
		`"tool_response":{"llmContent":` + quote("Output: "+redRun) + `}}`
	if reply, _ := find("gemini").Respond(t.Context(), strings.NewReader(payload), pith.Options{Store: t.TempDir()}); reply != nil {
		t.Errorf("got %s", reply)
	}
}
