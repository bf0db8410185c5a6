package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

const (
	ping       = `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"
	smallLimit = 1000
)

func screened(t *testing.T, input string) (passed, answers string) {
	t.Helper()
	var out bytes.Buffer
	data, err := io.ReadAll(&messageFilter{in: bufio.NewReaderSize(strings.NewReader(input), 100), out: &out, limit: smallLimit})
	if err != nil {
		t.Fatal(err)
	}
	return string(data), out.String()
}

func TestABadMessageIsAnsweredAndSkipped(t *testing.T) {
	long := strings.Repeat(`\"id\":9, `, smallLimit)
	for _, c := range []struct {
		line, id string
		code     int64
	}{
		{`hello`, "null", jsonrpc.CodeParseError},
		{`{"jsonrpc":"2.0","id":4,"method":`, "4", jsonrpc.CodeParseError},
		{`{"id":"a","method":"ping"}`, `"a"`, jsonrpc.CodeInvalidRequest},
		{`[]`, "null", jsonrpc.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"text":"` + long + `"}}`, "5", jsonrpc.CodeInvalidRequest},
		{`{"method":"tools/call","params":{"text":"` + long + `"},"jsonrpc":"2.0","id":6}`, "6", jsonrpc.CodeInvalidRequest},
		{`{"method":"tools/call","params":{"text":"` + long + `"}}`, "null", jsonrpc.CodeInvalidRequest},
	} {
		passed, answer := screened(t, ping+c.line+"\r\n\n"+strings.TrimSpace(ping))
		if passed != ping+ping || gjson.Get(answer, "id").Raw != c.id || gjson.Get(answer, "error.code").Int() != c.code {
			t.Errorf("%.60s: passed %.200q, answered %s", c.line, passed, answer)
		}
	}
}

func FuzzScreen(f *testing.F) {
	f.Add(ping + `{"id":"` + strings.Repeat("x", 2*smallLimit) + `","id":2}` + "\n[")
	f.Fuzz(func(t *testing.T, input string) {
		passed, answers := screened(t, input)
		for line := range strings.Lines(passed) {
			if _, err := jsonrpc.DecodeMessage([]byte(line)); err != nil || len(line) > smallLimit+1 {
				t.Errorf("passed %q: %v", line, err)
			}
		}
		for line := range strings.Lines(answers) {
			if !json.Valid([]byte(line)) {
				t.Errorf("answered %q", line)
			}
		}
	})
}
