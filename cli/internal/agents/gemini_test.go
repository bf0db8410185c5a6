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
		dir := scratch(t, own)
		got := roundTrip(t, "gemini", Place{Dir: dir, User: true})
		mustHold(t, got[".gemini/.env"], own[".gemini/.env"], `BASH_ENV="`+filepath.Join(dir, ".gemini", "pith.sh")+`"`)
		mustHold(t, got[".gemini/settings.json"], `"command": "pith"`)
		mustHold(t, got[".gemini/pith.sh"], "pith shell -agent gemini")
		mustHold(t, got[".gemini/GEMINI.md"], wiredText)
	}
}

func TestGeminisLineGoesIntoTheFileThatItReadsAlready(t *testing.T) {
	for own, want := range map[string]string{"shop/go.mod": ".gemini/.env", ".gemini/.env": ".gemini/.env", "shop/.gemini/.env": "shop/.gemini/.env"} {
		home := scratch(t, files{own: geminiKey})
		apply(t, "gemini", Request{Place: Place{Dir: filepath.Join(home, "shop")}})
		for path, text := range snapshot(t, home) {
			if filepath.Base(path) == ".env" && path != want {
				t.Errorf("with %s, %s was created: %s", own, path, text)
			}
		}
		mustHold(t, snapshot(t, home)[want], bashEnvStart)
	}
}

func TestGeminiNeverHidesAnEnvFile(t *testing.T) {
	for _, path := range []string{"work/shop/.env", "work/.env", ".env"} {
		home := scratch(t, files{"work/shop/go.mod": ""})
		place := Place{Dir: filepath.Join(home, "work", "shop")}
		apply(t, "gemini", Request{Place: place})
		write(t, filepath.Join(home, path), geminiKey)
		if got := gemini().Check(t.Context(), place); got.State != Faulty || !strings.Contains(got.Detail, filepath.Join(home, path)) {
			t.Errorf("%s: got %+v", path, got)
		}

		plan := apply(t, "gemini", Request{Place: place})
		got := snapshot(t, home)
		mustHold(t, strings.Join(plan.Notes, "\n"), "stop reading "+filepath.Join(home, path))
		mustHold(t, got["work/shop/GEMINI.md"], instructionText)
		if _, othersAreWired := got[".gemini/.env"]; othersAreWired == (path == ".env") {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestCheckSeesThatAProjectsEnvFileHidesTheUsersWiring(t *testing.T) {
	home := scratch(t, files{"shop/.env": geminiKey, "shop/.git/HEAD": ""})
	user, project := Place{Dir: home, User: true}, Place{Dir: filepath.Join(home, "shop")}
	t.Chdir(project.Dir)
	apply(t, "gemini", Request{Place: user})
	if got := gemini().Check(t.Context(), user); got.State != Faulty || got.Fix != "run `pith init gemini`" {
		t.Errorf("got %+v", got)
	}
	apply(t, "gemini", Request{Place: project})
	if got := gemini().Check(t.Context(), user); got.State != Working {
		t.Errorf("after the fix, got %+v", got)
	}
}

func TestASharedStartupFileActsOnlyWhereItIsSwitchedOn(t *testing.T) {
	home := scratch(t, files{"shop/api/go.mod": "", "other/go.mod": "", "bin/pith": "#!/bin/sh\necho pith\n"})
	if err := os.Chmod(filepath.Join(home, "bin/pith"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(home, "bin")+":"+os.Getenv("PATH"))
	mustPrint := func(want, dir string, env ...string) {
		t.Helper()
		got, err := probeDir(filepath.Join(home, dir)).run(t.Context(), env, "bash", "-c", "echo plain")
		if err != nil || got != want+"\n" {
			t.Errorf("in %s with %s: got %q, %v", dir, env, got, err)
		}
	}
	geminis := "BASH_ENV=" + filepath.Join(home, ".gemini", "pith.sh")
	apply(t, "gemini", Request{Place: Place{Dir: filepath.Join(home, "shop")}})
	mustPrint("pith", "shop/api", geminis)
	mustPrint("plain", "other", geminis)
	apply(t, "gemini", Request{Place: Place{Dir: home, User: true}})
	mustPrint("pith", "..", geminis)

	apply(t, "codex", Request{Place: Place{Dir: filepath.Join(home, "shop")}})
	mustPrint("pith", "shop", "BASH_ENV="+codexStartup, codexSwitch+"=1")
	mustPrint("plain", "other", "BASH_ENV="+codexStartup)
}

func TestGeminiFollowsAHomeThatHasMoved(t *testing.T) {
	home := scratch(t, files{".gemini/.env": geminiKey + "\n" + bashEnvStart + "\"/old/.gemini/pith.sh\"\n"})
	apply(t, "gemini", Request{Place: Place{Dir: home, User: true}})
	want := geminiKey + "\n" + bashEnvStart + `"` + home + "/.gemini/pith.sh\"\n"
	if got := snapshot(t, home)[".gemini/.env"]; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGeminiRefusesWhatBashEnvCannotCarry(t *testing.T) {
	home := scratch(t, files{"own/.gemini/.env": "export BASH_ENV=/etc/mine\n", "$(date)/go.mod": ""})
	for dir, want := range map[string]string{"own": "rename that to PITH_BASH_ENV", "$(date)": "cannot be the value of BASH_ENV"} {
		t.Setenv("GEMINI_CLI_HOME", filepath.Join(home, dir))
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
