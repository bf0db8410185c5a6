//go:build unix

package agents

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

var codexConfigs = []string{
	"",
	"model = 'x' # mine",
	"[shell_environment_policy]\ninherit = 'core'\n\n[tui]\nset = 1\n",
	"[shell_environment_policy]\r\nset = { CI = '1' } # ours\r\n",
	"[shell_environment_policy]\nset = {}\n",
	"[shell_environment_policy]\nset.CI = '1'",
	"[shell_environment_policy.set] # ours\nCI = '1'\n",
	"shell_environment_policy.set.CI = '1'\n",
	"shell_environment_policy = { set = { CI = '1' } }\n",
	"notes = '''\n[shell_environment_policy.set]\n'''\n[shell_environment_policy.set]\nCI = '1'\n",
}

func TestCodexsVariablesJoinThePolicyHoweverItIsWritten(t *testing.T) {
	for _, text := range codexConfigs {
		want := map[string]string{"BASH_ENV": codexStartup, codexSwitch: "1", "SHLVL": "1"}
		own, _ := codexVariables(text)
		maps.Copy(want, own)
		wired := roundTrip(t, "codex", Place{Dir: scratch(t, files{".codex/config.toml": text}), User: true})[".codex/config.toml"]
		if got, err := codexVariables(wired); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q became %q, %v", text, wired, err)
		}
	}
}

func FuzzCodexVariable(f *testing.F) {
	for _, text := range codexConfigs {
		f.Add(text)
	}
	variable := codexVariable{"BASH_ENV", codexStartup}
	f.Fuzz(func(t *testing.T, text string) {
		added, err := variable.add(text)
		if err != nil || added == text {
			return
		}
		if removed, err := variable.remove(added); err != nil || !variable.isOnlyAddition(removed, added) {
			t.Errorf("%q became %q, and then %q, %v", text, added, removed, err)
		}
	})
}

func TestCodexsEarlierHookIsTakenOut(t *testing.T) {
	dir := scratch(t, files{".codex/hooks.json": `{"hooks":{"PostToolUse":[{"matcher":"Bash","hooks":[{"command":"pith hook codex"},{"command":"lint"}]}]}}`})
	apply(t, "codex", Request{Place: Place{Dir: dir}, NoHook: true})
	if got := snapshot(t, dir)[".codex/hooks.json"]; got != `{"hooks":{"PostToolUse":[{"matcher":"Bash","hooks":[{"command":"lint"}]}]}}` {
		t.Errorf("got %s", got)
	}
}

func TestAProjectsFilesNameNoHomeAndItsUndoSparesOtherProjects(t *testing.T) {
	home := scratch(t, nil)
	place := Place{Dir: filepath.Join(home, "shop")}
	apply(t, "codex", Request{Place: place})
	for path, text := range snapshot(t, place.Dir) {
		if strings.Contains(text, home) || strings.Contains(text, "BASH_ENV") {
			t.Errorf("%s names the home directory, or replaces a teammate's BASH_ENV:\n%s", path, text)
		}
	}
	apply(t, "codex", Request{Place: place, Undo: true})
	mustHold(t, snapshot(t, home)[".config/pith/codex.sh"], "pith shell -agent codex")
	mustHold(t, snapshot(t, home)[".codex/config.toml"], codexStartup)
}

func TestTheUsersOwnBashEnvIsNotHidden(t *testing.T) {
	const table = "[shell_environment_policy.set]\n"
	for name, c := range map[string]struct {
		files         files
		own, kept     string
		wantsRefusing bool
	}{
		"in the environment":     {own: "/etc/env.sh", wantsRefusing: true},
		"kept by a variable":     {own: "/etc/env.sh", kept: "/etc/env.sh"},
		"within Codex":           {own: codexStartup},
		"in the user's settings": {files: files{".codex/config.toml": table + "BASH_ENV = '/etc/env.sh'"}, wantsRefusing: true},
		"in the same file":       {files: files{"shop/.codex/config.toml": table + "BASH_ENV = 'a'\nPITH_BASH_ENV = 'a'"}, wantsRefusing: true},
		"kept by the settings":   {own: "/etc/env.sh", files: files{".codex/config.toml": table + "PITH_BASH_ENV = '/etc/env.sh'"}},
	} {
		place := Place{Dir: filepath.Join(scratch(t, c.files), "shop")}
		t.Setenv("BASH_ENV", c.own)
		t.Setenv("PITH_BASH_ENV", c.kept)
		if _, err := codex().Plan(Request{Place: place}); (err != nil) != c.wantsRefusing {
			t.Errorf("%s: got %v", name, err)
		}
		apply(t, "codex", Request{Place: place, NoHook: true})
	}
}
