package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pith/pith"
)

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

var (
	passingTests = repeat(200, "=== RUN   TestItem%[1]d\n--- PASS: TestItem%[1]d (0.00s)")
	greenRun     = passingTests + "PASS\nok  \texample.com/shop\t0.012s"
	redRun       = passingTests + "=== RUN   TestTotal\n    cart_test.go:9: got 3, want 4\n--- FAIL: TestTotal (0.00s)\nFAIL\nFAIL\texample.com/shop\t0.012s"
)

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

// call returns a payload with a response in JSON.
func call(agent, command, response string) string {
	hook := find(agent).hook
	return fmt.Sprintf(`{"session_id":"s","cwd":"/home/dev/shop","hook_event_name":%q,"tool_name":%q,"tool_input":{"command":%s},"tool_response":%s}`,
		hook.event, strings.Split(hook.tool, "|")[0], quote(command), response)
}

// finished returns an agent's payload for a command that printed output and succeeded.
func finished(agent, command, output string) string {
	if agent == "copilot" {
		return copilotCall(command, output+"\n<shellId: 0 completed with exit code 0>")
	}
	return call(agent, command, `{"stdout":`+quote(output)+`,"stderr":"","interrupted":false,"isImage":false}`)
}

func find(name string) *Agent {
	agent, _ := Find(name)
	return agent
}

var hooked = []string{"claude", "copilot"}

// shown returns what the model gets of a reply.
func shown(reply []byte) string {
	return cmp.Or(gjson.GetBytes(reply, "modifiedResult.textResultForLlm").Str, gjson.GetBytes(reply, "hookSpecificOutput.updatedToolOutput.stdout").Str)
}

func respond(t *testing.T, agent, payload string, options pith.Options) []byte {
	t.Helper()
	options.Store = cmp.Or(options.Store, t.TempDir())
	reply, err := find(agent).Respond(t.Context(), strings.NewReader(payload), options)
	if err != nil {
		t.Fatalf("%s: %v", agent, err)
	}
	return reply
}

func mustHold(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestReplyHasTheAgentsShapeAndTheOriginalIsStored(t *testing.T) {
	for agent, shape := range map[string]string{
		"claude":  `{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":{"interrupted":false,"isImage":false,"stderr":"","stdout":TEXT}}}`,
		"copilot": `{"modifiedResult":{"resultType":"success","textResultForLlm":TEXT}}`,
	} {
		store := t.TempDir()
		reply := respond(t, agent, finished(agent, "go test -v", greenRun), pith.Options{Store: store})
		text := shown(reply)
		if got := regexp.MustCompile(`"(?:[^"\\]|\\.){100,}"`).ReplaceAllString(string(reply), "TEXT"); got != shape+"\n" {
			t.Errorf("%s: got %s", agent, got)
		}
		mustHold(t, text, "200 passed", "pith expand")
		var original bytes.Buffer
		ref := regexp.MustCompile(`ref (\w{12})`).FindStringSubmatch(text)[1]
		if err := pith.Expand(t.Context(), &original, ref, pith.ExpandOptions{Store: store}); err != nil || original.String() != greenRun {
			t.Errorf("%s: the original is not the output: %v", agent, err)
		}
	}
}

func TestWhatIsReplaced(t *testing.T) {
	table := repeat(400, "%d,2026-03-01 10:00:00,shelf,4")
	for name, c := range map[string]struct {
		command, output string
		want            bool
	}{
		"tests behind any script": {"./go.sh", greenRun, true},
		"a log with levels":       {"./server", repeat(400, "INFO served request %d"), true},
		"a log with times":        {"./server", repeat(400, "Mar  1 10:00:00 box api: served request %d"), true},
		"an unknown build":        {"make all", repeat(400, "cc -c part%d.c"), true},
		"within the budget":       {"go test", "ok  \texample.com/shop\t0.012s\n", false},
		"a read of a test log":    {"cat test.log", redRun, false},
		"a table":                 {"python export.py", table, false},
		"prose":                   {"./manual", repeat(400, "Chapter %d tells of shelves."), false},
		"pith under another name": {"make test", "[pith] log, 400 lines\n" + repeat(400, "ERROR %d"), false},
	} {
		for _, agent := range hooked {
			reply, err := find(agent).Respond(t.Context(), strings.NewReader(finished(agent, c.command, c.output)), pith.Options{Store: t.TempDir()})
			if (err == nil) != c.want || (reply != nil) != c.want {
				t.Errorf("%s, %s: got %s, %v", name, agent, reply, err)
			}
		}
	}
}

func TestTroubleChangesNothing(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	write(t, file, greenRun)
	good := finished("claude", "go test", greenRun)
	with := func(field string) string {
		return strings.Replace(good, `"interrupted":false,"isImage":false`, field, 1)
	}
	for name, c := range map[string]struct {
		agent, payload string
		options        pith.Options
	}{
		"no store":         {"claude", good, pith.Options{NoStore: true}},
		"a broken store":   {"claude", good, pith.Options{Store: file}},
		"a bad pattern":    {"claude", good, pith.Options{Keep: []string{"("}}},
		"cut-off JSON":     {"claude", good[:len(good)-1], pith.Options{}},
		"endless nesting":  {"claude", strings.Repeat("[", 2*maxBrackets), pith.Options{}},
		"another event":    {"claude", strings.Replace(good, "PostToolUse", "PreToolUse", 1), pith.Options{}},
		"another tool":     {"claude", strings.Replace(good, "Bash", "Read", 1), pith.Options{}},
		"Codex":            {"codex", good, pith.Options{}},
		"cut output":       {"claude", finished("claude", "go test", passingTests+"\n... [900 characters truncated] ...\n\n"+greenRun), pith.Options{}},
		"Cursor":           {"cursor", good, pith.Options{}},
		"Cursor as Claude": {"claude", `{"cursor_version":"2.0",` + good[1:], pith.Options{}},
		"interrupted":      {"claude", with(`"interrupted":true`), pith.Options{}},
		"background":       {"claude", with(`"backgroundTaskId":"b1"`), pith.Options{}},
		"a missing file":   {"claude", with(`"persistedOutputPath":` + quote(file+"-gone")), pith.Options{}},
		"a capped file":    {"claude", with(`"persistedOutputSize":99999999,"persistedOutputPath":` + quote(file)), pith.Options{}},
	} {
		c.options.Store = cmp.Or(c.options.Store, t.TempDir())
		if reply, err := find(c.agent).Respond(t.Context(), strings.NewReader(c.payload), c.options); err == nil || reply != nil {
			t.Errorf("%s: got %s", name, reply)
		}
	}
}

func TestClaudeReadsThePersistedOutput(t *testing.T) {
	file := filepath.Join(t.TempDir(), "output.txt")
	write(t, file, redRun)
	response := fmt.Sprintf(`{"stdout":"=== RUN","stderr":"Shell cwd was reset","noOutputExpected":false,"persistedOutputPath":%s,"persistedOutputSize":%d}`, quote(file), len(redRun))
	reply := respond(t, "claude", call("claude", "go test -v | tee log", response), pith.Options{})
	mustHold(t, string(reply), "got 3, want 4", `"stderr":"Shell cwd was reset"`, `"noOutputExpected":false`)
	if strings.Contains(string(reply), "persisted") || strings.Contains(string(reply), "exit status") {
		t.Errorf("the reply names the file, or gives tee's status as that of the tests: %s", reply)
	}
}

func TestClaudeReducesOutputOnStderr(t *testing.T) {
	reply := respond(t, "claude", call("claude", "go test -v", `{"stdout":"","stderr":`+quote(greenRun)+`}`), pith.Options{})
	mustHold(t, string(reply), "200 passed; exit status 0", `"stderr":""`)
}

func TestClaudeReducesTheOutputOfPowerShell(t *testing.T) {
	payload := strings.Replace(finished("claude", "go test -v", greenRun), "Bash", "PowerShell", 1)
	mustHold(t, shown(respond(t, "claude", payload, pith.Options{})), "200 passed")
}

func TestPlainTextThatEndsInACrashIsALog(t *testing.T) {
	output := repeat(400, "migration %d applied") + "TypeError: no table\n    at run (/app/migrate.js:3:9)"
	mustHold(t, shown(respond(t, "copilot", copilotCall("./migrate", output+copilotFailed), pith.Options{})), "TypeError: no table")
}

func TestTheWholeReplacementIsWithinTheBudget(t *testing.T) {
	// Each error is a cause of its own, so they fill any budget.
	failures := repeat(4000, "item%[1]d.go:9:2: undefined: shelf%[1]d") + "FAIL\texample.com/shop [build failed]"
	for _, agent := range hooked {
		for _, budget := range []int{800, 4096, 100_000} {
			text := shown(respond(t, agent, finished(agent, "go test", failures), pith.Options{Budget: budget}))
			if limit := min(budget, find(agent).hook.limit); len(text) > limit || len(text) < limit/2 {
				t.Errorf("%s: %d bytes of %d", agent, len(text), limit)
			}
		}
	}
}

func FuzzHook(f *testing.F) {
	const budget = 800
	for _, agent := range hooked {
		f.Add(finished(agent, `cd a && bash -c "go test $(ls) | tee x"`, redRun[len(redRun)-2*budget:]))
	}
	store := f.TempDir()
	f.Fuzz(func(t *testing.T, payload string) {
		if gjson.Get(payload, "tool_response.persistedOutputPath").Exists() {
			t.Skip("it would read whichever file it names")
		}
		for _, agent := range hooked {
			reply, err := find(agent).Respond(t.Context(), strings.NewReader(payload), pith.Options{Store: store, Budget: budget})
			valid := reply == nil
			if err == nil {
				text := shown(reply)
				valid = json.Valid(reply) && text != "" && len(text) <= budget
			}
			if !valid {
				t.Errorf("%s: got %s, %v", agent, reply, err)
			}
		}
	})
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}
