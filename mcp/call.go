package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/pith/pith"
)

// A kind is a parameter's type in JSON Schema. A list is one of strings.
type kind string

const (
	text    kind = "string"
	integer kind = "integer"
	number  kind = "number"
	boolean kind = "boolean"
	list    kind = "array"
)

// accepts reports whether a JSON value of a type can be read as this kind of scalar.
func (k kind) accepts(given gjson.Type) bool {
	switch k {
	case text:
		return given == gjson.String
	case boolean:
		return given != gjson.JSON && given != gjson.Number
	}
	return given != gjson.JSON
}

// A parameter is an argument that a tool takes.
type parameter struct {
	name  string
	kind  kind
	about string
	// set takes a value as a flag would; a list's, item by item.
	set func(string) error
	// alias is another name for it.
	alias            string
	required, hidden bool
}

// A call is one use of a tool.
type call struct {
	Config
	request    *sdk.CallToolRequest
	parameters []*parameter
	session    *session
}

func (c *call) add(name string, kind kind, about string, set func(string) error) *parameter {
	c.parameters = append(c.parameters, &parameter{name: name, kind: kind, about: about, set: set})
	return c.parameters[len(c.parameters)-1]
}

func (c *call) addText(name, about string, value *string) *parameter {
	return c.add(name, text, about, func(text string) error { *value = text; return nil })
}

func (c *call) addCount(name, about string, count *int) {
	c.add(name, integer, about, func(text string) (err error) {
		*count, err = strconv.Atoi(text)
		if err != nil || *count < 0 {
			return errors.New("not a whole number of 0 or more")
		}
		return nil
	})
}

// addFlag adds a flag of the command line, with its checks, and its help unless
// there is another.
func (c *call) addFlag(name string, kind kind, f *flag.Flag, about string) {
	_, usage := flag.UnquoteUsage(f)
	c.add(name, kind, cmp.Or(about, usage), f.Value.Set).alias = f.Name
}

// addOptions adds the options that every tool takes, and those named. The
// result returns them once they are set.
func (c *call) addOptions(more ...string) func() pith.Options {
	options, flags := pith.Options{}, &flag.FlagSet{}
	options.Declare(flags)
	// Declare has put in pith's defaults, and the server's go over them.
	options = c.Options
	options.Keep = nil
	kinds := map[string]kind{
		"budget": integer, "exit": integer, "keep": list,
		"full": boolean, "warnings": boolean, "no-store": boolean, "no-history": boolean, "no-redact": boolean,
	}
	flags.Lookup("view").Value = textView{flags.Lookup("view").Value}
	flags.Lookup("view").Usage = "show `VIEW`: report, markdown, or excerpt for lines in their order"
	for _, name := range append([]string{"budget", "format", "preserve", "keep", "full", "warnings", "no-store"}, more...) {
		c.addFlag(strings.ReplaceAll(name, "-", "_"), cmp.Or(kinds[name], text), flags.Lookup(name), "")
	}
	return func() pith.Options {
		if options.Keep == nil {
			options.Keep = c.Options.Keep
		}
		return options
	}
}

// A textView refuses the one view that the budget does not bound.
type textView struct{ flag.Value }

func (v textView) Set(name string) error {
	if name == pith.ViewHTML {
		return errors.New("a web page is too large for an answer; write one to a file with `pith -view html`")
	}
	return v.Value.Set(name)
}

// ignoreOptions lets a tool that makes no report take a report's options, for
// callers that send the same ones with every call.
func (c *call) ignoreOptions() {
	first := len(c.parameters)
	c.addOptions()
	for _, p := range c.parameters[first:] {
		p.hidden = true
	}
}

// hide leaves parameters out of the schema, though they are still accepted.
func (c *call) hide(names ...string) {
	for _, p := range c.parameters {
		p.hidden = p.hidden || slices.Contains(names, p.name)
	}
}

func (c *call) schema() *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range c.parameters {
		if p.hidden {
			continue
		}
		property := &jsonschema.Schema{Type: string(p.kind), Description: p.about}
		if p.kind == list {
			property.Items = &jsonschema.Schema{Type: string(text)}
		}
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
		schema.Properties[p.name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, p.name)
	}
	return schema
}

// parse sets the parameters. Null stands for an argument that is left out.
func (c *call) parse(raw json.RawMessage) error {
	var arguments map[string]json.RawMessage
	if len(raw) > 0 && json.Unmarshal(raw, &arguments) != nil {
		return errors.New("the arguments must be an object")
	}
	maps.DeleteFunc(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		at := slices.IndexFunc(c.parameters, func(p *parameter) bool { return name == p.name || name == p.alias && name != "" })
		if at < 0 {
			return fmt.Errorf("unknown argument %q; this tool takes %s", name, strings.Join(c.schema().PropertyOrder, ", "))
		}
		if err := c.parameters[at].take(gjson.ParseBytes(arguments[name])); err != nil {
			return fmt.Errorf("bad argument %s: %w", name, err)
		}
	}
	for _, p := range c.parameters {
		if p.required && arguments[p.name] == nil {
			return fmt.Errorf("%s is missing: %s", p.name, p.about)
		}
	}
	return nil
}

// take also accepts what models write and can mean only one thing: "600" for
// 600, a lone pattern for a list of them, and a list of levels.
func (p *parameter) take(value gjson.Result) error {
	switch {
	case p.name == "preserve" && value.IsArray():
		var levels []string
		for _, level := range value.Array() {
			levels = append(levels, level.String())
		}
		return p.set(strings.Join(levels, ","))
	case p.kind == list && p.required && !value.IsArray():
		return errors.New("it must be " + p.about)
	case p.kind == list:
		for _, item := range value.Array() {
			if item.Type != gjson.String {
				return errors.New("it must be a list of strings")
			}
			if err := p.set(item.Str); err != nil {
				return err
			}
		}
		return nil
	case !p.kind.accepts(value.Type):
		return errors.New("its type is " + string(p.kind))
	case value.Type == gjson.Number:
		return p.set(strconv.FormatFloat(value.Num, 'f', -1, 64))
	}
	return p.set(value.String())
}
