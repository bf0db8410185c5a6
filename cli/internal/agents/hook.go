package agents

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pith/pith"
	"github.com/pith/pith/cli/internal/shell"
	"github.com/pith/pith/internal/usage"
	"github.com/pith/pith/sinks"
)

const (
	// maxPayload is well above what any agent captures of a command.
	maxPayload = 128 << 20
	// maxBrackets bounds how deep a payload can be nested: checking it recurses,
	// and running out of stack is a crash that nothing can recover from.
	maxBrackets = 500_000

	sessionStart = "SessionStart"

	expandHint = "[pith] `pith expand REF` prints what a reference stands for\n"
)

// A protocol is how an agent hands over a finished command, and takes a report.
type protocol struct {
	// tool may be several, with "|" between them.
	event, tool string
	// limit is the longest reply that the agent shows its model whole.
	limit int
	read  func(response gjson.Result) (*result, error)
	// start answers the SessionStart event, if the agent's wiring needs that.
	start func() error
	// rename is set for an agent whose payload has other names than Claude Code's.
	rename func(payload map[string]gjson.Result) map[string]gjson.Result
}

// A result is what a command left.
type result struct {
	// output is the text, unless file names where it is.
	output, file string
	// exit is nil if the agent does not tell.
	exit *int
	// frame returns what the model is to read of a report.
	frame func(report string) string
	// reply writes the hook's answer that puts text in the output's place.
	reply func(w io.Writer, text string) error
}

// Respond answers the payload of a hook call with a report that replaces the
// command's output. If the output is to stay as it is, the error says why.
// The start of a session gets no reply.
func (a *Agent) Respond(ctx context.Context, input io.Reader, options pith.Options) ([]byte, error) {
	payload, err := readPayload(input)
	if err != nil {
		return nil, err
	}
	// Cursor also runs the hooks that it finds in Claude Code's settings.
	if a.hook == nil || payload["cursor_version"].Exists() {
		return nil, errors.New("this agent cannot replace a command's output")
	}
	if a.hook.rename != nil {
		payload = a.hook.rename(payload)
	}
	event := payload["hook_event_name"].Str
	if event == sessionStart && a.hook.start != nil {
		return nil, a.hook.start()
	}
	if event != a.hook.event || !slices.Contains(strings.Split(a.hook.tool, "|"), payload["tool_name"].Str) {
		return nil, fmt.Errorf("not the %s event of the %s tool", a.hook.event, a.hook.tool)
	}
	result, err := a.hook.read(payload["tool_response"])
	if err != nil {
		return nil, err
	}
	budget := cmp.Or(options.Budget, pith.DefaultBudget)
	if result.file == "" && len(result.output) <= budget {
		return nil, errors.New("the output is within the budget")
	}
	command := payload["tool_input"].Get("command").Str
	line, err := shell.Read(command)
	if err != nil {
		return nil, err
	}
	options.Budget = min(budget, a.hook.limit)
	meter := usage.Meter{Options: options, Agent: a.Name, Command: command, Dir: payload["cwd"].Str}
	text, err := result.reduce(ctx, line, options, meter)
	if err != nil {
		return nil, err
	}
	var reply bytes.Buffer
	err = result.reply(&reply, text)
	return reply.Bytes(), err
}

func readPayload(input io.Reader) (map[string]gjson.Result, error) {
	var buffer strings.Builder
	if _, err := io.Copy(&buffer, io.LimitReader(input, maxPayload)); err != nil {
		return nil, err
	}
	// PowerShell puts a byte order mark before what it pipes.
	text := strings.TrimPrefix(buffer.String(), byteOrderMark)
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets || !gjson.Valid(text) {
		return nil, errors.New("the payload is not JSON, or is too large")
	}
	return gjson.Parse(text).Map(), nil
}

// reduce keeps no history: a hook sees only the runs that print much, and in
// Claude Code only those that pass, so "since the last run" would mislead.
func (r *result) reduce(ctx context.Context, line shell.Line, options pith.Options, meter usage.Meter) (string, error) {
	budget := options.Budget
	var source io.Reader = strings.NewReader(r.output)
	if r.file != "" {
		file, err := os.Open(r.file)
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }()
		source = file
	}
	options.NoHistory = true
	options.Budget = max(budget-len(r.frame(expandHint)), pith.MinBudget)
	if r.exit != nil && (*r.exit != 0 || !line.HidesFailure) {
		options.Exit = r.exit
	}
	report, err := pith.Reduce(ctx, source, options)
	if err != nil {
		return "", err
	}
	text := r.frame(strings.TrimSuffix(report.Text, "\n") + "\n" + expandHint)
	switch {
	case len(report.Notices) > 0:
		return "", errors.New(strings.Join(report.Notices, "; "))
	case report.Ref == "":
		return "", errors.New("the original is not stored")
	case !line.IsReplaceable(report.Summary):
		return "", errors.New("not the output of a test, a build or a log")
	case len(text) > budget || int64(len(text)) >= report.Bytes:
		return "", errors.New("the report is over the budget, or no shorter than the output")
	}
	meter.Report(ctx, report, text)
	return text, nil
}

// replyWith returns a reply that writes, as JSON, what shape makes of the text.
func replyWith[T any](shape func(text string) T) func(io.Writer, string) error {
	return func(w io.Writer, text string) error { return sinks.WriteJSON(w, shape(text)) }
}
