package agents

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pith/pith"
)

const copilotFailed = "\n<shellId: 4 completed with exit code 2>"

func copilotCall(command, text string) string {
	return fmt.Sprintf(`{"cwd":"/home/dev/shop","toolName":"bash","toolArgs":{"command":%s},"toolResult":{"resultType":"success","textResultForLlm":%s}}`,
		quote(command), quote(text))
}

// copilotNotice saves redRun under a name, and returns what Copilot CLI says in its place.
func copilotNotice(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	write(t, path, redRun)
	return "Output too large to read at once (1.0 MB). Saved to: " + path + "\n\nPreview (first 500 chars):\n" + redRun[:500]
}

func TestCopilotGetsTheReportAndItsOwnStatusLine(t *testing.T) {
	inline := copilotCall("go test", redRun+copilotFailed)
	for name, payload := range map[string]string{
		"inline":                inline,
		"in a file":             copilotCall("go test", copilotNotice(t, "17-copilot-tool-output-7.txt")+copilotFailed),
		"PowerShell":            strings.Replace(inline, `"bash"`, `"powershell"`, 1),
		"arguments as a string": strings.Replace(inline, `{"command":"go test"}`, quote(`{"command":"go test"}`), 1),
	} {
		result := gjson.GetBytes(respond(t, "copilot", payload, pith.Options{}), "modifiedResult")
		text := result.Get("textResultForLlm").Str
		mustHold(t, text, "200 passed, 1 failed; exit status 2", "got 3, want 4")
		if !strings.HasSuffix(text, copilotFailed) || result.Get("resultType").Str != "success" {
			t.Errorf("%s: got %s", name, result)
		}
	}
}

func TestCopilotLeavesAlone(t *testing.T) {
	for name, payload := range map[string]string{
		"a read":          copilotCall("cat test.log", redRun+copilotFailed),
		"a running build": copilotCall("go test", redRun+"\n<command with shellId: 4 is still running after 30 seconds>"),
		"another's file":  copilotCall("go test", copilotNotice(t, "private.log")+copilotFailed),
		"a missing file":  copilotCall("go test", "Output too large to read at once (1.0 MB). Saved to: 1-copilot-tool-output-7.txt"+copilotFailed),
		"another tool":    strings.Replace(copilotCall("go test", redRun+copilotFailed), `"bash"`, `"read_bash"`, 1),
	} {
		if reply, err := find("copilot").Respond(t.Context(), strings.NewReader(payload), pith.Options{Store: t.TempDir()}); err == nil {
			t.Errorf("%s: got %s", name, reply)
		}
	}
}

func TestWhereCopilotIsSetUp(t *testing.T) {
	for folder, server := range map[string]string{".github": "mcp.json", ".copilot": "mcp-config.json"} {
		got := roundTrip(t, "copilot", Place{Dir: scratch(t, nil), User: folder == ".copilot"})
		mustHold(t, got[folder+"/copilot-instructions.md"], wiredText)
		mustHold(t, gjson.Get(got[folder+"/hooks/pith.json"], "hooks.postToolUse.0.bash").Str, "pith hook copilot")
		mustHold(t, got[folder+"/"+server], `"command": "pith"`)
	}
}
