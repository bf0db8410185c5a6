package sim_test

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/pith/pith"
	_ "github.com/pith/pith/cli" // So that a change to the binary ends a cached pass.
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/depth"
	"github.com/pith/pith/sinks"
)

// A request is one thing to ask of every door.
type request struct {
	// verb is reduce, expand or history, and subject a file, a reference or a key.
	verb, subject string
	// options are by their flags' names.
	options map[string]string
	json    bool
}

// A door answers requests from a store of its own.
type door func(t *testing.T, r request) string

// TestParity asks the library, and the real binary in its three ways, the same
// things about every recording.
func TestParity(t *testing.T) {
	binary := buildPith(t)
	library := libraryDoor(t.TempDir())
	doors := map[string]door{"the command line": commandDoor(t, binary), "HTTP": httpDoor(t, binary), "MCP": mcpDoor(t, binary)}
	clock := regexp.MustCompile(`\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[.\dZ+:-]*`)
	ask := func(t *testing.T, r request) string {
		t.Helper()
		want := library(t, r)
		for name, door := range doors {
			if name == "MCP" && r.json && r.verb != "reduce" {
				continue
			}
			got, want := door(t, r), want
			switch {
			case r.verb == "history":
				got = clock.ReplaceAllString(got, "TIME")
				want = clock.ReplaceAllString(want, "TIME")
			case name == "MCP" && r.json: // It has only text.
				want = gjson.Get(want, "text").Str
			case name == "MCP" && !utf8.ValidString(want):
				want = escapeInvalid(want)
			}
			if got != want {
				t.Errorf("%+v: %s gives\n%.2000s\nand the library\n%.2000s", r, name, got, want)
			}
		}
		return want
	}

	inputs, _ := filepath.Glob("../testdata/formats/*/*/input.txt")
	if len(inputs) == 0 {
		t.Fatal("no recordings")
	}
	stride := depth.Choose(20, 1)
	if testing.Short() {
		stride = max(stride, 10)
	}
	t.Run("recordings", func(t *testing.T) {
		for i, input := range inputs {
			name := filepath.ToSlash(filepath.Dir(input))[len("../testdata/formats/"):]
			if i%stride != 0 {
				continue
			}
			turn := i / stride
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				first := map[string]string{"key": "shop: test ./" + name}
				if exit := gjson.GetBytes(mustRead(t, filepath.Join(filepath.Dir(input), "case.json")), "exit"); exit.Type == gjson.Number {
					first["exit"] = exit.Raw
				}
				document := ask(t, request{verb: "reduce", subject: input, options: first, json: true})
				second := map[string]string{"key": first["key"], "budget": "1500", "keep": `\d\d\d$`, "preserve": "failures,errors", "full": "true", "warnings": "true"}
				ask(t, request{verb: "reduce", subject: input, options: second})

				id := gjson.Get(document, "ref").Str
				if whole := ask(t, request{verb: "expand", subject: id}); whole != string(mustRead(t, input)) {
					t.Error("the whole reference is not the input")
				}
				ask(t, request{verb: "expand", subject: id + ":" + []string{"g1", "fail", "error", "L1-9"}[turn%4]})
				ask(t, request{verb: "expand", subject: id, options: map[string]string{"grep": "(?i)fail|error", "C": "1", "tail": "20", "n": "true"}})
				ask(t, request{verb: "history", subject: first["key"], json: turn%2 == 1})
			})
		}
	})
	ask(t, request{verb: "history"})
	ask(t, request{verb: "history", json: true})
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func mustRead(t *testing.T, path string) []byte {
	t.Helper()
	return must(os.ReadFile(path))(t)
}

func escapeInvalid(text string) string {
	var escaped strings.Builder
	for at, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[at:], string(r)) {
			fmt.Fprintf(&escaped, `\x%02x`, text[at])
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func libraryDoor(store string) door {
	return func(t *testing.T, r request) string {
		t.Helper()
		var (
			out   bytes.Buffer
			flags flag.FlagSet
			err   error
		)
		reducing, expanding := pith.Options{Store: store}, pith.ExpandOptions{Store: store}
		if r.verb == "reduce" {
			reducing.Declare(&flags)
		} else {
			expanding.Declare(&flags)
		}
		must(0, flags.Parse(r.flags()))(t)
		var text string
		switch {
		case r.verb == "expand":
			must(0, pith.Expand(t.Context(), &out, r.subject, expanding))(t)
			return out.String()
		case r.verb == "reduce":
			report := must(pith.Reduce(t.Context(), bytes.NewReader(mustRead(t, r.subject)), reducing))(t)
			text = report.Text
			err = sinks.WriteJSON(&out, report.Document())
		case r.subject == "":
			list := must(catalog.Histories(t.Context(), store))(t)
			text = list.Text()
			err = sinks.WriteJSON(&out, list)
		default:
			history := must(pith.History(t.Context(), store, r.subject))(t)
			text = history.Text(false)
			err = sinks.WriteJSON(&out, history)
		}
		if r.json {
			text = out.String()
		}
		return must(text, err)(t)
	}
}

func (r request) flags() (flags []string) {
	for name, value := range r.options {
		flags = append(flags, "-"+name+"="+value)
	}
	return flags
}

func buildPith(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "pith.exe")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../cli/pith").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary
}

// launcher returns what makes the binary's commands, on a new store and without the user's settings.
func launcher(t *testing.T, binary string) func(args ...string) *exec.Cmd {
	t.Helper()
	home := t.TempDir()
	return func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, args...)
		cmd.Dir = home
		cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "PITH_") })
		for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData", "PITH_STORE"} {
			cmd.Env = append(cmd.Env, name+"="+home)
		}
		return cmd
	}
}

func commandDoor(t *testing.T, binary string) door {
	t.Helper()
	launch := launcher(t, binary)
	return func(t *testing.T, r request) string {
		t.Helper()
		cmd := launch(append([]string{r.verb}, r.flags()...)...)
		if r.json {
			cmd.Args = append(cmd.Args, "-json")
		}
		if r.verb == "reduce" {
			cmd.Stdin = bytes.NewReader(mustRead(t, r.subject))
		} else if r.subject != "" {
			cmd.Args = append(cmd.Args, r.subject)
		}
		return string(must(cmd.Output())(t))
	}
}

func httpDoor(t *testing.T, binary string) door {
	t.Helper()
	cmd := launcher(t, binary)("serve", "-addr", "127.0.0.1:0")
	log := bufio.NewReader(must(cmd.StderrPipe())(t))
	must(0, cmd.Start())(t)
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var address string
	for address == "" {
		address = regexp.MustCompile(`http://\S+`).FindString(must(log.ReadString('\n'))(t))
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return func(t *testing.T, r request) string {
		t.Helper()
		query := url.Values{}
		for name, value := range r.options {
			query.Set(name, value)
		}
		method, path, body := http.MethodGet, "/expand/"+url.PathEscape(r.subject), []byte(nil)
		switch r.verb {
		case "reduce":
			method = http.MethodPost
			path = "/reduce"
			body = mustRead(t, r.subject)
		case "history":
			path = strings.TrimSuffix("/runs/"+url.PathEscape(r.subject), "/")
		}
		asking := must(http.NewRequest(method, address+path+"?"+query.Encode(), bytes.NewReader(body)))(t)
		if !r.json {
			asking.Header.Set("Accept", "text/plain")
		}
		response := must(http.DefaultClient.Do(asking))(t) //nolint:bodyclose // It is closed just below.
		defer func() { _ = response.Body.Close() }()
		return string(must(io.ReadAll(response.Body))(t))
	}
}

func mcpDoor(t *testing.T, binary string) door {
	t.Helper()
	const onePage = "10000000" // More bytes than any recording has.
	transport := &sdk.CommandTransport{Command: launcher(t, binary)("mcp")}
	session := must(sdk.NewClient(&sdk.Implementation{Name: "parity"}, nil).Connect(t.Context(), transport, nil))(t)
	t.Cleanup(func() { must(0, session.Close())(t) })
	return func(t *testing.T, r request) string {
		t.Helper()
		arguments := map[string]string{}
		maps.Copy(arguments, r.options)
		switch r.verb {
		case "reduce":
			// The two ways in take turns, but JSON carries only UTF-8.
			if input := mustRead(t, r.subject); r.json && utf8.Valid(input) {
				arguments["text"] = string(input)
			} else {
				arguments["path"] = must(filepath.Abs(r.subject))(t)
			}
		case "expand":
			arguments["ref"] = r.subject
			arguments["max_bytes"] = onePage
		default:
			arguments["key"] = r.subject
			arguments["max_bytes"] = onePage
		}
		result := must(session.CallTool(t.Context(), &sdk.CallToolParams{Name: r.verb, Arguments: arguments}))(t)
		text := result.Content[0].(*sdk.TextContent).Text
		if text == "[pith] no lines\n" || text == "[pith] the input is empty\n" {
			return ""
		}
		return text
	}
}
