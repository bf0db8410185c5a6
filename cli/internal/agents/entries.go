package agents

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"

	"github.com/pith/pith/cli/internal/shell"
)

// hookEnding spares a teammate without pith an error, in a POSIX shell and in PowerShell.
const hookEnding = "; exit 0"

// A hookEntry is pith's hook in an agent's JSON settings.
type hookEntry struct {
	// agent is the name after "pith hook".
	agent, event string
	// matcher and timeout, in the agent's own unit, are for adding it.
	matcher string
	timeout int
	// comments says that the file may have some.
	comments bool
}

// find returns the path of the first hook that runs pith, whatever its flags.
func (h hookEntry) find(doc *document) []string {
	for i, group := range doc.get("hooks", h.event).Array() {
		for j, hook := range group.Get("hooks").Array() {
			if h.runsPith(hook.Get("command").Str) {
				return []string{"hooks", h.event, strconv.Itoa(i), "hooks", strconv.Itoa(j)}
			}
		}
	}
	return nil
}

func (h hookEntry) runsPith(command string) bool {
	script, err := shell.Parse(strings.TrimSuffix(command, hookEnding))
	if err != nil || len(script.Stmts) != 1 {
		return false
	}
	call, ok := script.Stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return false
	}
	words := shell.Words(call)
	return shell.Program(words) == "pith" && len(words) > 2 && words[1] == "hook" && words[2] == h.agent
}

// add keeps a hook that the user has changed, and replaces one as pith first wrote it.
func (h hookEntry) add(text string) (string, error) {
	const group = `{"matcher":%q,"hooks":[{"type":"command","command":"pith hook %s","timeout":%d}]}`
	outdated := gjson.Parse(fmt.Sprintf(group, "Bash", h.agent, h.timeout))
	return editJSON(text, h.comments, func(doc *document) error {
		path := h.find(doc)
		if path != nil && !reflect.DeepEqual(doc.get(path[:3]...).Value(), outdated.Value()) {
			return nil
		}
		if err := doc.push([]string{"hooks", h.event}, fmt.Sprintf(group, h.matcher, h.agent+hookEnding, h.timeout)); err != nil || path == nil {
			return err
		}
		return doc.remove(path[:3])
	})
}

func (h hookEntry) remove(text string) (string, error) {
	return editJSON(text, h.comments, func(doc *document) error {
		for path := h.find(doc); path != nil; path = h.find(doc) {
			// A group that is left with no hook goes too, matcher and all.
			if len(doc.get(path[:4]...).Array()) == 1 {
				path = path[:3]
			}
			if err := doc.remove(path); err != nil {
				return err
			}
		}
		return nil
	})
}

// A jsonServer is pith's MCP server in JSON settings. One that the user has
// registered or changed is theirs, and is left as it is.
type jsonServer struct {
	comments bool
	// section and entry are set for an agent that departs from the common shape.
	section, entry string
}

const jsonServerEntry = `{"command":"pith","args":["mcp"]}`

func (s jsonServer) path() []string { return []string{cmp.Or(s.section, "mcpServers"), "pith"} }

func (s jsonServer) value() string { return cmp.Or(s.entry, jsonServerEntry) }

func (s jsonServer) add(text string) (string, error) {
	return editJSON(text, s.comments, func(doc *document) error {
		if doc.get(s.path()...).Exists() {
			return nil
		}
		return doc.set(s.path(), s.value())
	})
}

func (s jsonServer) remove(text string) (string, error) {
	return editJSON(text, s.comments, func(doc *document) error {
		if !reflect.DeepEqual(doc.get(s.path()...).Value(), gjson.Parse(s.value()).Value()) {
			return nil
		}
		return doc.remove(s.path())
	})
}

// A tomlServer is a jsonServer for Codex.
type tomlServer struct{}

// tomlServerEntry outwaits the run tool's own limit, and passes on what says
// where the store is: Codex gives a server few variables.
const tomlServerEntry = `[mcp_servers.pith]
command = "pith"
args = ["mcp"]
tool_timeout_sec = 630
env_vars = ["PITH_STORE", "XDG_CACHE_HOME", "AWS_PROFILE", "AWS_REGION", "AWS_ENDPOINT_URL"]
`

// registered returns the settings of the server named pith, or nil.
func (tomlServer) registered(text string) (map[string]any, error) {
	var config struct {
		Servers map[string]map[string]any `toml:"mcp_servers"`
	}
	err := parseTOML(text, &config)
	return config.Servers["pith"], err
}

func (s tomlServer) add(text string) (string, error) {
	if server, err := s.registered(text); err != nil || server != nil {
		return text, err
	}
	text = appendParagraph(text, tomlServerEntry)
	if _, err := s.registered(text); err != nil {
		return "", errors.New("a table cannot be added to its mcp_servers; use `codex mcp add pith -- pith mcp`")
	}
	return text, nil
}

func (s tomlServer) remove(text string) (string, error) {
	server, err := s.registered(text)
	ours, _ := s.registered(tomlServerEntry)
	if err != nil || !reflect.DeepEqual(server, ours) {
		return text, err
	}
	return paragraph(tomlServerEntry).remove(text)
}
