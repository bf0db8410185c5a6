//go:build unix

package agents

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCheckSaysWhatIsWrong(t *testing.T) {
	const oldHook = `{"hooks":{"PostToolUse":[{"hooks":[{"command":"pith hook codex"}]}]}}`
	for name, c := range map[string]struct {
		request *Request
		then    files
		state   State
		detail  string
	}{
		"nothing":                  {state: NotSetUp},
		"only a server":            {then: files{".codex/config.toml": tomlServerEntry}, state: NotSetUp},
		"only instructions":        {request: &Request{NoHook: true}, state: Working, detail: "pith run"},
		"a retired hook":           {request: &Request{}, then: files{".codex/hooks.json": oldHook}, state: Faulty, detail: "earlier pith's hook"},
		"a changed start-up file":  {request: &Request{}, then: files{".config/pith/codex.sh": "# " + ownMark + "\n: > ~/ran\n"}, state: Faulty, detail: "current start-up file"},
		"settings that are broken": {request: &Request{}, then: files{".codex/config.toml": "[open"}, state: Faulty, detail: "line 1"},
		"a pith that does nothing": {request: &Request{}, state: Faulty, detail: "came back as it was"},
	} {
		place := Place{Dir: scratch(t, files{"bin/pith": "#!/bin/sh\nexit 2\n"})}
		if err := os.Chmod(filepath.Join(place.Dir, "bin/pith"), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", filepath.Join(place.Dir, "bin")+":"+os.Getenv("PATH"))
		if c.request != nil {
			c.request.Place = place
			apply(t, "codex", *c.request)
		}
		for path, text := range c.then {
			write(t, filepath.Join(place.Dir, path), text)
		}
		got := codex().Check(t.Context(), place)
		if got.State != c.state || !strings.Contains(got.Detail, c.detail) || (got.Fix != "") != (c.state == Faulty) {
			t.Errorf("%s: got %+v", name, got)
		}
		if _, ran := snapshot(t, place.Dir)["ran"]; ran {
			t.Errorf("%s: a file that pith did not write was run", name)
		}
	}
}

func TestAProjectsSharedFilesAreNoSetUpOfTheUsers(t *testing.T) {
	home := scratch(t, nil)
	apply(t, "codex", Request{Place: Place{Dir: filepath.Join(home, "shop")}})
	if got := codex().Check(t.Context(), Place{Dir: home, User: true}); got.State != NotSetUp {
		t.Errorf("got %+v", got)
	}
}
