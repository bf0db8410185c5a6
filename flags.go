package pith

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// Declare adds a flag for each option but the store's place and those named, so
// that the command line, the HTTP service and the MCP server share names, help
// and parsing. A service must not let a request set share-originals.
func (o *Options) Declare(flags *flag.FlagSet, except ...string) {
	var all flag.FlagSet
	o.declareAll(&all)
	all.VisitAll(func(f *flag.Flag) {
		if !slices.Contains(except, f.Name) {
			flags.Var(f.Value, f.Name, f.Usage)
		}
	})
}

func (o *Options) declareAll(flags *flag.FlagSet) {
	o.Excerpt = DefaultExcerpt()
	flags.Func("budget", "at most `N` bytes of report (default 4096, at least 512)", func(text string) (err error) {
		// Zero would mean the default; as a budget it is just too small.
		o.Budget, err = parseCount(text)
		o.Budget = max(o.Budget, 1)
		return err
	})
	flags.StringVar(&o.Format, "format", formats.Auto, "read the input as `NAME`: auto, a format, or test-output, build, content or logs")
	flags.StringVar(&o.Encoding, "encoding", "", "decode the input from `NAME`, such as windows-1252 or shift_jis (default UTF-8)")
	flags.Func("preserve", "the `LIST` that is always shown or referenced (default errors,failures,warnings)", o.setPreserve)
	flags.Func("keep", "also keep lines that match `REGEX`; repeatable", func(source string) error {
		o.Keep = append(o.Keep, source)
		return nil
	})
	flags.Func("exit", "the exit status `N` of the command that printed the input", func(text string) error {
		code, err := strconv.Atoi(text)
		o.Exit = &code
		if err != nil {
			return errors.New("not a whole number")
		}
		return nil
	})
	flags.BoolVar(&o.NoStore, "no-store", false, "keep no original; the report then has no references")
	flags.BoolVar(&o.ShareOriginals, "share-originals", false, "upload originals, which are not masked, if the store is a bucket")
	flags.BoolVar(&o.NoRedact, "no-redact", false, "leave secrets in the report")
	flags.StringVar(&o.Key, "key", "", "keep a history under `NAME`, and report what changed")
	flags.StringVar(&o.Branch, "branch", "", "use the history of `BRANCH` (default with a bucket: what CI or the checkout says)")
	flags.StringVar(&o.Base, "base", "", "compare a branch's first run with the last run on `BRANCH`")
	flags.BoolVar(&o.NoHistory, "no-history", false, "keep no history")
	flags.StringVar(&o.Baseline, "baseline", "", "rank against the passing run `REF`, which on the command line may also be a file")
	flags.BoolVar(&o.Full, "full", false, "give the whole report even when nothing changed")
	flags.BoolVar(&o.Warnings, "warnings", false, "compare warnings with the last run too")
	flags.StringVar(&o.View, "view", ViewReport, "show `VIEW`: report, markdown, html, or excerpt for lines in their order")
	countVar(flags, &o.Excerpt.Head, "head", "show the first `N` lines in an excerpt (default 5)")
	countVar(flags, &o.Excerpt.Tail, "tail", "show the last `N` lines in an excerpt (default 5)")
	countVar(flags, &o.Excerpt.Threshold, "collapse-threshold", "fold an excerpt only past `N` lines (default 20)")
}

// Declare adds a flag for each option, as [Options.Declare] does.
func (o *ExpandOptions) Declare(flags *flag.FlagSet) {
	flags.StringVar(&o.Grep, "grep", "", "only lines that match `REGEX`")
	countVar(flags, &o.Context, "C", "with -grep, also `N` lines before and after each match")
	countVar(flags, &o.Tail, "tail", "only the last `N` lines")
	flags.BoolVar(&o.Numbers, "n", false, "put each line's number in front of it")
}

func countVar(flags *flag.FlagSet, count *int, name, usage string) {
	flags.Func(name, usage, func(text string) (err error) {
		*count, err = parseCount(text)
		return err
	})
}

// parseCount reads decimal only: to package flag, 0600 is 384.
func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return 0, errors.New("not a whole number of 0 or more")
	}
	return count, nil
}

func (o *Options) setPreserve(list string) error {
	levels := map[string]pipeline.Level{"failure": pipeline.Fail, "error": pipeline.Error, "warning": pipeline.Warn}
	o.Preserve = []pipeline.Level{}
	for _, name := range strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ',' || r == ' ' }) {
		level, ok := levels[strings.TrimSuffix(name, "s")]
		if !ok {
			return fmt.Errorf("%q is not one of errors, failures and warnings", name)
		}
		o.Preserve = append(o.Preserve, level)
	}
	return nil
}
