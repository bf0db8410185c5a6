package cli

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/internal/project"
)

// A kind is the type of a setting's value, as an error names it.
type kind string

const (
	number  kind = "a whole number"
	text    kind = "a string"
	boolean kind = "true or false"
	list    kind = "a list of strings"
)

// A setting is a key of config.toml.
type setting struct {
	// flag is the flag that it sets.
	flag string
	kind kind
	// shared says that a repository's file may set it. Such a file comes from
	// other people, so it cannot move the store or unmask secrets.
	shared bool
}

const excerptKeepKey = "exec.keep"

var settings = map[string]setting{
	"budget":                  {"budget", number, true},
	"format":                  {"format", text, true},
	"keep":                    {"keep", list, true},
	excerptKeepKey:            {"keep", list, true},
	"exec.head_lines":         {"head", number, true},
	"exec.tail_lines":         {"tail", number, true},
	"exec.collapse_threshold": {"collapse-threshold", number, true},
	"preserve":                {"preserve", text, false},
	"store":                   {"store", text, false},
	"share_originals":         {"share-originals", boolean, false},
	"base":                    {"base", text, false},
	"no_store":                {"no-store", boolean, false},
	"no_redact":               {"no-redact", boolean, false},
	"no_history":              {"no-history", boolean, false},
	"full":                    {"full", boolean, false},
	"warnings":                {"warnings", boolean, false},
	"timeout":                 {"timeout", text, false},
}

// applySettings sets the flags that the command line and the environment have
// not: from the nearest repository's file, and then from the user's.
func (c *call) applySettings(cmd *command) error {
	if c.flags.Lookup("store") == nil {
		return nil
	}
	// Checked first, so that a plugin's fault is not blamed on a file.
	if err := formats.Registry(c.plugins.Formats).Validate(); err != nil && cmd.configurable {
		return err
	}
	var files []settingsFile
	if path := repositorySettings(); path != "" && cmd.configurable {
		files = append(files, settingsFile{path: path, shared: true})
	}
	if path := userPath("config.toml"); isFile(path) {
		files = append(files, settingsFile{path: path, onlyStore: !cmd.configurable})
	}
	set := map[string]bool{"store": os.Getenv("PITH_STORE") != ""}
	for _, file := range files {
		c.flags.Visit(func(f *flag.Flag) { set[f.Name] = true })
		values, err := file.read(c.plugins)
		if err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(values)) {
			switch name := settings[key].flag; {
			case key == excerptKeepKey && file.shared:
				c.repositoryKeep = values[key]
			case key == excerptKeepKey:
				c.excerptKeep = values[key]
			case !set[name] && c.flags.Lookup(name) != nil:
				if err := setAll(c.flags, name, values[key]); err != nil {
					return fmt.Errorf("%s: %s: %w", file.path, key, err)
				}
			}
		}
	}
	return nil
}

func setAll(flags *flag.FlagSet, name string, values []string) error {
	for _, value := range values {
		if err := flags.Set(name, value); err != nil {
			return err
		}
	}
	return nil
}

// repositorySettings returns the path of the nearest repository's file, or "" if there is none.
func repositorySettings() string { return nearest(filepath.Join(".pith", "config.toml"), isFile) }

// userPath returns the place of a name in the user's configuration folder, or "" if there is none.
func userPath(name string) string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "pith", name)
}

// nearest looks for a name in the current directory and those above it. It returns "" if none has it.
func nearest(name string, exists func(path string) bool) string {
	here, err := os.Getwd()
	if err != nil {
		return ""
	}
	for dir := range project.Ancestors(here) {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		}
	}
	return ""
}

type settingsFile struct {
	path   string
	shared bool
	// onlyStore is for a command that no other setting concerns.
	onlyStore bool
}

// read returns the file's values by key, as flags take them, and checked.
func (f settingsFile) read(plugins pith.Plugins) (map[string][]string, error) {
	data, err := os.ReadFile(f.path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, err
	}
	var table map[string]any
	if err := toml.Unmarshal(data, &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			row, _ := syntax.Position()
			return nil, fmt.Errorf("%s:%d: %w", f.path, row, err)
		}
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	if exec, ok := table["exec"].(map[string]any); ok {
		delete(table, "exec")
		for key, value := range exec {
			table["exec."+key] = value
		}
	}
	maps.DeleteFunc(table, func(key string, _ any) bool { return f.onlyStore && key != "store" })
	values := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		values[key], err = f.check(key, table[key], plugins)
		if err != nil {
			return nil, fmt.Errorf("%s: %s: %w", f.path, key, err)
		}
	}
	return values, nil
}

func (f settingsFile) check(key string, value any, plugins pith.Plugins) ([]string, error) {
	setting, known := settings[key]
	if !known {
		return nil, fmt.Errorf("unknown setting; there are %s", strings.Join(slices.Sorted(maps.Keys(settings)), ", "))
	}
	if f.shared && !setting.shared {
		return nil, errors.New("a repository's file may set only budget, format, keep and [exec]")
	}
	values, found := flagValues(value)
	isListOfOne := found == text && setting.kind == list
	if found != setting.kind && !isListOfOne {
		return nil, fmt.Errorf("must be %s", setting.kind)
	}
	// The option's own check, here where the error can name the file.
	options := plugins.Options()
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	options.Declare(flags)
	if flags.Lookup(setting.flag) == nil {
		return values, nil
	}
	if err := setAll(flags, setting.flag, values); err != nil {
		return nil, err
	}
	return values, options.Validate()
}

// flagValues writes a TOML value as flags take it.
func flagValues(value any) ([]string, kind) {
	switch value := value.(type) {
	case int64:
		return []string{strconv.FormatInt(value, 10)}, number
	case bool:
		return []string{strconv.FormatBool(value)}, boolean
	case string:
		return []string{value}, text
	case []any:
		texts := []string{}
		for _, item := range value {
			if item, ok := item.(string); ok {
				texts = append(texts, item)
			}
		}
		if len(texts) == len(value) {
			return texts, list
		}
	}
	return nil, ""
}
