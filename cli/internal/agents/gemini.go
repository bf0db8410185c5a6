package agents

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats/scan"
)

const (
	untrustedStart = "<untrusted_context>\n"
	untrustedEnd   = "</untrusted_context>"
	// geminiPreface is needed because the model gets any replacement as an error.
	geminiPreface = "Not a tool error: the command ran, and pith shortened its output.\n"
)

func gemini() *Agent {
	return &Agent{
		Name:   "gemini",
		layout: geminiLayout,
		hook:   &protocol{event: "AfterTool", tool: "run_shell_command", limit: 40_000, read: readGemini},
	}
}

func geminiLayout(place Place) layout {
	l := layout{base: place.Dir, server: jsonServer{comments: true}}
	l.instructionFiles = []string{filepath.Join(l.base, "GEMINI.md")}
	if place.User {
		l.base = cmp.Or(os.Getenv("GEMINI_CLI_HOME"), place.Dir)
		l.instructionFiles = []string{filepath.Join(l.base, ".gemini", "GEMINI.md")}
	}
	l.serverFile = filepath.Join(l.base, ".gemini", "settings.json")
	hook := hookEntry{agent: "gemini", event: "AfterTool", matcher: "run_shell_command", timeout: 30_000, comments: true}
	l.wiring = []slot{{part: hook, name: "hook", path: l.serverFile}}
	return l
}

type geminiReply struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
}

func readGemini(response gjson.Result) (*result, error) {
	content := response.Get("llmContent").Str
	if inner, ok := strings.CutPrefix(content, untrustedStart); ok {
		content = strings.TrimSuffix(inner, "\n"+untrustedEnd)
	}
	// A command that was cancelled or sent to the background is worded otherwise.
	output, ok := strings.CutPrefix(content, "Output: ")
	if !ok || response.Get("error").Type != gjson.Null {
		return nil, errors.New("the command has not run to its end")
	}
	exit, end := 0, len(output)
	for _, label := range []string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		rest, last, _ := scan.CutLast(output[:end], "\n")
		value, ok := strings.CutPrefix(last, label)
		if !ok {
			continue
		}
		end = len(rest)
		number, err := strconv.Atoi(value)
		switch {
		case label != "Signal: " && label != "Exit Code: ":
		case err != nil:
			return nil, errors.New("the exit status is not a number")
		case label == "Signal: ":
			exit = 128 + number
		default:
			exit = cmp.Or(exit, number)
		}
	}
	return &result{
		output: output[:end],
		exit:   &exit,
		frame: func(report string) string {
			// Without its colour codes, or decoded, the output can spell the end tag.
			report = strings.ReplaceAll(strings.TrimSuffix(report, "\n")+output[end:], untrustedEnd, "&lt;/untrusted_context&gt;")
			return geminiPreface + untrustedStart + "Output: " + report + "\n" + untrustedEnd
		},
		reply: replyWith(func(text string) geminiReply { return geminiReply{Decision: "deny", Reason: text} }),
	}, nil
}
