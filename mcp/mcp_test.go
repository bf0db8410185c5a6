package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/reugn/go-streams"
	"github.com/tidwall/gjson"

	"github.com/pith/pith"
	"github.com/pith/pith/pipeline"
)

func TestTools(t *testing.T) {
	list, err := connect(t, Config{}).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range list.Tools {
		names = append(names, tool.Name)
		hints, runs := tool.Annotations, tool.Name == "run"
		if hints.ReadOnlyHint != (tool.Name == "expand" || tool.Name == "history" || tool.Name == "peek") || *hints.DestructiveHint != runs || *hints.OpenWorldHint != runs {
			t.Errorf("%s has the hints %+v", tool.Name, hints)
		}
		schema, _ := json.Marshal(tool.InputSchema)
		for name, property := range gjson.GetBytes(schema, "properties").Map() {
			if name == "store" || property.Get("description").Str == "" || property.Get("type").Str == "" {
				t.Errorf("%s has the argument %s: %s", tool.Name, name, property)
			}
		}
		// Every session pays for this text.
		if size := len(schema) + len(tool.Description); size > 2000 || tool.OutputSchema != nil {
			t.Errorf("%s takes %d bytes, and has the output schema %v", tool.Name, size, tool.OutputSchema)
		}
	}
	if !slices.Equal(names, []string{"expand", "history", "peek", "reduce", "run"}) {
		t.Errorf("got %v", names)
	}
}

func TestReduce(t *testing.T) {
	a := connect(t, Config{})
	path := filepath.Join(t.TempDir(), "a b.log")
	if err := os.WriteFile(path, []byte(sample), 0o600); err != nil {
		t.Fatal(err)
	}
	report := a.call("reduce", `"text": $1`, sample)
	want(t, report, "declined", "ref "+a.store(sample))
	for _, arguments := range []string{`"path": $1`, `"path": $1, "text": "", "key": null, "keep": [], "format": ""`} {
		if got := a.call("reduce", arguments, path); !slices.Equal(got, report) {
			t.Errorf("%s gives %q", arguments, got)
		}
	}
	want(t, a.call("reduce", `"text": ""`), "empty")
	copied := path + ".1"
	if err := os.WriteFile(copied, []byte(sample), 0o600); err != nil {
		t.Fatal(err)
	}
	want(t, a.call("reduce", `"paths": [$1, $2, $1], "encoding": "latin1"`, path, copied), "2 files")
	want(t, a.call("reduce", `"path": $1, "keep": ["order 7"], "exit": 3, "budget": 6e2`, path), "MATCHED", "exit status 3")
	want(t, a.call("reduce", `"path": $1, "keep": "order 7", "exit": "3", "no-store": "true"`, path), "MATCHED", "exit status 3")
	for levels, section := range map[string]bool{`"warnings"`: false, `""`: false, `[]`: false, `["warnings", "errors"]`: true} {
		if got := a.call("reduce", `"path": $1, "preserve": `+levels, path); strings.Contains(got[0], "ERRORS") != section {
			t.Errorf("preserve %s gives %s", levels, got)
		}
	}
}

func TestACallGoesOverTheServersDefaultsAndLeavesThem(t *testing.T) {
	a := connect(t, Config{Options: pith.Options{Keep: []string{"order 7"}, NoStore: true}})
	first := a.call("reduce", `"text": $1`, sample)
	own := a.call("reduce", `"text": $1, "keep": ["no such line"], "no_store": false`, sample)
	for part, inFirst := range map[string]bool{"MATCHED": true, "[ref": false} {
		if strings.Contains(first[0], part) != inFirst || strings.Contains(own[0], part) == inFirst {
			t.Errorf("%q in %s and %s", part, first, own)
		}
	}
	if again := a.call("reduce", `"text": $1`, sample); !slices.Equal(again, first) {
		t.Errorf("got %s", again)
	}
}

func TestHistory(t *testing.T) {
	a := connect(t, Config{})
	const key = "shop/cart: go test ./..."
	want(t, a.call("history", ""), "no histories")
	a.call("reduce", `"text": $1, "key": $2`, sample, key)
	want(t, a.call("reduce", `"text": $1, "key": $2`, sample, key), "identical to run 1")
	want(t, a.call("history", ""), key)
	want(t, a.call("history", `"key": $1`, key), "no change")
	want(t, a.call("history", `"key": $1, "max_bytes": 30`, key), "there is more")
	want(t, a.call("reduce", `"text": $1, "key": $2, "branch": "main"`, sample, key), "run 1; nothing earlier")
	want(t, a.call("reduce", `"text": $1, "key": $2, "branch": "tax", "base": "main"`, sample, key), "run 1 of main")
	want(t, a.call("history", `"key": "go test"`), key+"\n")
	want(t, a.call("history", `"key": "go test", "branch": "tax"`), key+" on tax\n")
	a.wantError("unknown argument", "reduce", `"text": "", "share_originals": true`)
}

func TestEveryToolTakesAReportsOptions(t *testing.T) {
	a := connect(t, Config{})
	const options = `"budget": 512, "format": "auto", "preserve": "errors", "keep": ["x"], "full": true, "warnings": true, "no_store": false`
	want(t, a.call("history", options), "no histories")
	if got := a.call("expand", `"ref": $1, `+options, a.store(sample)); got[0] != sample {
		t.Errorf("got %.100q", got)
	}
}

func TestBadArgumentsAreToolErrors(t *testing.T) {
	a := connect(t, Config{})
	for _, c := range [][3]string{
		{"run", ``, "command is missing"},
		{"run", `"command": []`, "no command"},
		{"reduce", `"text": "ok", "view": "html"`, "too large"},
		{"run", `"command": "go test"`, `["sh", "-c"`},
		{"run", `"command": ["go", 1]`, "list of strings"},
		{"run", `"command": ["pith-has-no-such-command"]`, "exit status 127"},
		{"run", `"command": ["go"], "cwd": "no/such/place"`, "no such directory"},
		{"run", `"command": ["go"], "timeout_seconds": -1`, "seconds"},
		{"run", `"command": ["go"], "timeout_seconds": 1e300`, "seconds"},
		{"run", `"command": ["go"], "timeout_seconds": "5m"`, "seconds"},
		{"run", `"command": ["go"], "store": "elsewhere"`, `unknown argument "store"`},
		{"reduce", ``, "either path or text"},
		{"reduce", `"text": "a", "path": "b"`, "either path or text"},
		{"reduce", `"text": 5`, "string"},
		{"reduce", `"": 5`, "unknown argument"},
		{"reduce", `"path": "no-such-file"`, "cannot read no-such-file"},
		{"reduce", `"path": "."`, "directory"},
		{"reduce", `"text": "a", "budget": 100`, "at least 512"},
		{"reduce", `"text": "a", "budget": 600.5`, "whole number"},
		{"reduce", `"text": "a", "budget": {}`, "integer"},
		{"reduce", `"text": "a", "full": 1`, "boolean"},
		{"reduce", `"text": "a", "keep": ["("]`, "bad pattern"},
		{"reduce", `"text": "a", "format": "nope"`, "unknown format"},
		{"expand", `"ref": null`, "ref is missing"},
		{"expand", `"ref": "../x"`, "not a reference"},
		{"expand", `"ref": "0123456789ab"`, "not in the store"},
		{"expand", `"ref": "0123456789ab", "max_bytes": -1`, "0 or more"},
		{"history", `"key": "nobody"`, "leave key out"},
	} {
		a.wantError(c[2], c[0], c[1])
	}
	want(t, a.call("reduce", `"text": "alive"`), "alive")
}

func TestAPanicIsAToolError(t *testing.T) {
	a := connect(t, Config{Options: pith.Options{Stages: []func(*pipeline.Graph) streams.Flow{func(*pipeline.Graph) streams.Flow { panic("oops") }}}})
	a.wantError("oops", "reduce", `"text": ""`)
	want(t, a.call("history", ""), "no histories")
}
