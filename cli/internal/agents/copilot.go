package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats/scan"
)

// copilotHooks does nothing where pith is missing.
const copilotHooks = `{
  "description": "` + ownMark + `. It shortens the output of tests and builds to a report.",
  "version": 1,
  "hooks": {
    "postToolUse": [
      {
        "type": "command",
        "matcher": "bash|powershell",
        "bash": "if command -v pith >/dev/null; then pith hook copilot; fi",
        "powershell": "if (Get-Command pith -ErrorAction Ignore) { pith hook copilot }",
        "timeoutSec": 30
      }
    ]
  }
}
`

// copilotLimit is the size from which Copilot CLI moves a result to a file.
const copilotLimit = 20 << 10

// copilot has a hook, because Copilot CLI starts its shell before it knows the line.
// The hook comes after the permission check, and gets all output and the status.
func copilot() *Agent {
	return &Agent{
		Name:   "copilot",
		layout: copilotLayout,
		hook:   &protocol{tool: "bash|powershell", limit: copilotLimit, rename: renameCopilot, read: readCopilot},
	}
}

func copilotLayout(place Place) layout {
	l := layout{base: place.Dir, server: jsonServer{}, probe: probeCopilot}
	dir := filepath.Join(place.Dir, ".github")
	l.serverFile = filepath.Join(dir, "mcp.json")
	if place.User {
		moved := os.Getenv("COPILOT_HOME")
		l.base = cmp.Or(moved, place.Dir)
		dir = cmp.Or(moved, filepath.Join(place.Dir, ".copilot"))
		l.serverFile = filepath.Join(dir, "mcp-config.json")
	}
	l.instructionFiles = []string{filepath.Join(dir, "copilot-instructions.md")}
	l.wiring = []slot{{part: ownFile{copilotHooks}, name: "hook", path: filepath.Join(dir, "hooks", "pith.json")}}
	return l
}

// renameCopilot has no event to pass on: only the event after a tool has a result.
func renameCopilot(payload map[string]gjson.Result) map[string]gjson.Result {
	return map[string]gjson.Result{
		"cwd":       payload["cwd"],
		"tool_name": payload["toolName"],
		// Earlier versions give the arguments as JSON within a string.
		"tool_input":    gjson.Parse(payload["toolArgs"].String()),
		"tool_response": payload["toolResult"],
	}
}

type copilotReply struct {
	Result copilotResult `json:"modifiedResult"`
}

// A copilotResult is a success whenever the command ran, whatever its status.
type copilotResult struct {
	Type string `json:"resultType"`
	Text string `json:"textResultForLlm"`
}

func readCopilot(response gjson.Result) (*result, error) {
	output, statusLine, _ := scan.CutLast(response.Get("textResultForLlm").Str, "\n")
	exit, err := copilotStatus(statusLine)
	if err != nil {
		return nil, err
	}
	r := &result{
		output: output,
		exit:   &exit,
		frame:  func(report string) string { return report + statusLine },
		reply:  replyWith(func(text string) copilotReply { return copilotReply{copilotResult{"success", text}} }),
	}
	if strings.HasPrefix(output, "Output too large to read at once") {
		r.file, err = copilotOutputFile(output)
	}
	return r, err
}

// copilotStatus reads "<shellId: 3 completed with exit code 1>".
func copilotStatus(line string) (int, error) {
	start, rest, _ := strings.Cut(line, " completed with exit code ")
	number, isClosed := strings.CutSuffix(rest, ">")
	if !strings.HasPrefix(start, "<shellId: ") || !isClosed {
		return 0, errors.New("the command has not run to its end")
	}
	return strconv.Atoi(number)
}

// copilotOutputFile returns the file that a notice names. A command could print
// such a notice itself, and a hook runs outside the sandbox, so no other file is read.
func copilotOutputFile(notice string) (string, error) {
	firstLine, _, _ := strings.Cut(notice, "\n")
	_, path, _ := strings.Cut(firstLine, "Saved to: ")
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || !strings.Contains(filepath.Base(path), "-copilot-tool-output-") {
		return "", errors.New("the output is not in a file of Copilot CLI's")
	}
	return path, nil
}

func probeCopilot(ctx context.Context, scratch probeDir) (string, error) {
	output := strings.Repeat("--- PASS: TestProbe1 (0.00s)\n", 400) + "--- FAIL: TestProbe (0.00s)\nFAIL\nFAIL\tprobe\t0.1s\n"
	payload := fmt.Sprintf(`{"toolName":"bash","toolArgs":{"command":%q},"toolResult":{"textResultForLlm":%q}}`,
		probeLine, output+"<shellId: 0 completed with exit code 1>")
	command := scratch.command(ctx, nil, "pith", "hook", "copilot")
	command.Stdin = strings.NewReader(payload)
	reply, err := command.CombinedOutput()
	return string(reply), err
}
