package declared

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/lazy"
	"github.com/pith/pith/pipeline"
)

// A name and a title stand in a report's header, which must fit the smallest budget.
const (
	maxName  = 40
	maxTitle = 60
)

// A fault is what is wrong with a key of a file that is good TOML.
type fault struct {
	// table is "rule" or "sample", and number counts those from 1. They are empty for a key at the top.
	table        string
	number       int
	key, message string
}

func faultAt(key, format string, args ...any) *fault {
	return &fault{key: key, message: fmt.Sprintf(format, args...)}
}

func (f *fault) in(table string, index int) *fault {
	f.table = table
	f.number = index + 1
	return f
}

// locate returns the fault as an error with its file, line and key.
func (f *fault) locate(path string, data []byte) error {
	return fmt.Errorf("%s:%d: %s: %s", path, f.line(data), strings.TrimPrefix(f.table+"."+f.key, "."), f.message)
}

// line returns the line of the key or, if that is missing, of its table.
func (f *fault) line(data []byte) int {
	var parser unstable.Parser
	parser.Reset(data)
	line, tables, isInTable := 1, 0, f.table == ""
	for parser.NextExpression() {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		key := keys.Node()
		name := string(key.Data)
		if expression.Kind == unstable.KeyValue {
			if isInTable && name == f.key {
				return parser.Shape(key.Raw).Start.Line
			}
			if tables == 0 && name == f.table {
				return parser.Shape(cmp.Or(f.inlineTable(expression.Value()), key).Raw).Start.Line
			}
			continue
		}
		startsTable := expression.Kind == unstable.ArrayTable && name == f.table
		if startsTable {
			tables++
		}
		isInTable = startsTable && tables == f.number
		if isInTable {
			line = parser.Shape(key.Raw).Start.Line
		}
	}
	return line
}

// inlineTable returns the fault's table within a list of them, or nil.
func (f *fault) inlineTable(list *unstable.Node) *unstable.Node {
	tables := list.Children()
	for number := 1; tables.Next(); number++ {
		if number == f.number {
			return tables.Node()
		}
	}
	return nil
}

func (d *definition) check() *fault {
	return cmp.Or(d.checkNames(), d.checkSigns(), d.checkStretch(), d.checkRules(), d.checkSamples())
}

var validName = lazy.Regexp(`^\w[\w.+-]*$`)

func (h *header) checkNames() *fault {
	families := formats.Families()
	switch {
	case !validName().MatchString(h.Name) || len(h.Name) > maxName:
		return faultAt("name", "must be a word of at most %d letters, digits and dashes, for -format to take", maxName)
	case h.Name == formats.Auto || slices.Contains(families, pipeline.Family(h.Name)):
		return faultAt("name", "%q already has a meaning for -format; choose another", h.Name)
	case !isOneLine(h.Title) || len(h.Title) > maxTitle:
		return faultAt("title", "must be one line of at most %d bytes", maxTitle)
	case !isOneLine(h.About):
		return faultAt("about", "must be one line")
	}
	return cmp.Or(checkFamily("family", h.Family, families), checkFamily("also", h.Also, families))
}

func isOneLine(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func checkFamily(key string, family pipeline.Family, allowed []pipeline.Family) *fault {
	if family == "" || slices.Contains(allowed, family) {
		return nil
	}
	return faultAt(key, "must be one of %q", allowed)
}

func (h *header) checkSigns() *fault {
	if count := len(h.signs()); count == 0 || count > maxSigns {
		return faultAt("prefixes", "a format needs 1 to %d signs, in prefixes, suffixes, contains, place or leading", maxSigns)
	}
	return cmp.Or(
		checkSignsOf("prefixes", header{Prefixes: h.Prefixes}),
		checkSignsOf("suffixes", header{Suffixes: h.Suffixes}),
		checkSignsOf("contains", header{Contains: h.Contains}),
	)
}

func checkSignsOf(key string, only header) *fault {
	for i, sign := range only.signs() {
		if sign == (formats.Sign{}) {
			return faultAt(key, "sign %d is empty", i+1)
		}
		if err := sign.Validate(); err != nil {
			return faultAt(key, "sign %d: %v", i+1, err)
		}
	}
	return nil
}

func (d *definition) checkStretch() *fault {
	switch {
	case d.Otherwise.name != "" && d.Otherwise.takesLine():
		return faultAt("otherwise", `must be "log" or "leave"`)
	case d.Within < 0 || d.Within > formats.LookaheadLines:
		return faultAt("within", "must be between 1 and %d", formats.LookaheadLines)
	case len(d.Rules) == 0:
		return faultAt("rule", "a format needs at least one [[rule]]")
	case len(d.Rules) > maxRules:
		return faultAt("match", "a format may have at most %d rules", maxRules).in("rule", maxRules)
	}
	return cmp.Or(d.Opens.check("opens"), d.Confirm.check("confirm"), d.Banner.check("banner"), d.Resumes.check("resumes"))
}

// check accepts a pattern that is absent.
func (e *expression) check(key string) *fault {
	if e == nil {
		return nil
	}
	if _, err := e.groups(); err != nil {
		return faultAt(key, "%v", err)
	}
	return nil
}

func (d *definition) checkRules() *fault {
	states := map[string]bool{firstState: true}
	for _, rule := range d.Rules {
		states[rule.Then] = true
	}
	for i, rule := range d.Rules {
		if rule.Match == nil {
			return faultAt("match", "each rule needs a pattern").in("rule", i)
		}
		for _, state := range rule.In {
			if !states[state] {
				return faultAt("in", "no rule leads to the state %q", state).in("rule", i)
			}
		}
	}
	return d.checkGroups()
}

// checkGroups finds a misspelt field: a group that neither an action nor a template reads.
func (d *definition) checkGroups() *fault {
	used := slices.Clone(actionFields)
	noteUse := func(name string) string {
		used = append(used, name)
		return ""
	}
	for _, rule := range d.Rules {
		for _, template := range rule.Set {
			os.Expand(template, noteUse)
		}
	}
	for i, rule := range d.Rules {
		fault := rule.Match.checkGroups("match", used)
		for _, other := range rule.Or {
			fault = cmp.Or(fault, other.checkGroups("or", used))
		}
		if fault != nil {
			return fault.in("rule", i)
		}
	}
	return nil
}

func (e *expression) checkGroups(key string, used []string) *fault {
	groups, err := e.groups()
	if err != nil {
		return faultAt(key, "%v", err)
	}
	for _, group := range groups {
		if !slices.Contains(used, group) {
			return faultAt(key, "nothing reads the group %q; actions take %s", group, strings.Join(actionFields, ", "))
		}
	}
	return nil
}

func (d *definition) checkSamples() *fault {
	for i, sample := range d.Samples {
		if sample.Text == "" {
			return faultAt("text", "each sample needs the tool's output").in("sample", i)
		}
	}
	return nil
}
