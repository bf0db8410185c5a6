package pith

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reugn/go-streams"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/catalog"
	"github.com/pith/pith/internal/input"
	"github.com/pith/pith/internal/pattern"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
	"github.com/pith/pith/stages"
)

// The limits of a report's size, in bytes.
const (
	DefaultBudget = 4096
	MinBudget     = 512
	MaxBudget     = 64_000_000
)

// The most bytes in the parts of a history's name.
const (
	maxKey    = 4096
	maxBranch = 400
)

// The views.
const (
	// ViewReport groups the output into failures, errors, warnings and the rest.
	ViewReport = "report"
	// ViewExcerpt keeps the first, the last and the kept lines, in their order.
	ViewExcerpt = "excerpt"
	// ViewMarkdown is the report for a job summary or a comment.
	ViewMarkdown = "markdown"
	// ViewHTML is the report as one web page, whose references unfold in place.
	// The budget bounds what is open at first, and [MaxPageSize] the page.
	ViewHTML = "html"
)

// Options tune a reduction. The zero value gives the defaults.
type Options struct {
	// Budget is the most bytes in the report.
	Budget int
	// Format is "auto", a family or a format's name.
	Format string
	// Encoding is IANA's name for that of the input, such as "windows-1252". The default is UTF-8.
	Encoding string
	// MaxUnpacked is the most bytes that gzip and zip input may unpack to. The default is [DefaultMaxUnpacked].
	MaxUnpacked int64
	// Preserve lists the levels that are always shown or referenced. Nil means
	// failures, errors and warnings; an empty list means none.
	Preserve []pipeline.Level
	// Keep also keeps the lines that match these regular expressions.
	Keep []string
	// Exit is the status of the command that printed the input, if it is known.
	Exit *int
	// NoRedact leaves secrets in the report.
	NoRedact bool
	// Rewrite, if set, is applied after redaction to every piece of text that a
	// report or a history shows, a line at a time. It may be given the same text
	// again, and must give the same answer. Stored originals stay as they are.
	Rewrite func(text string) string

	// View is ViewReport, ViewMarkdown, ViewHTML or ViewExcerpt. Excerpt tunes the
	// last; nil means [DefaultExcerpt].
	View    string
	Excerpt *Excerpt
	// Title is the command that [ViewMarkdown] and [ViewHTML] name under the verdict.
	Title string

	// Store is where originals and histories are kept: a directory, or
	// s3://bucket/prefix. The default is $PITH_STORE, or else "pith" in the
	// user's cache directory.
	Store string
	// ShareOriginals uploads the original, which is not masked, if the store is
	// a bucket. Otherwise it stays on this machine.
	ShareOriginals bool
	// NoStore keeps no original. The report then has no references.
	NoStore bool

	// Key names the history that the run is compared with and added to.
	// [Run] makes one from the project and the command, unless NoHistory is set.
	Key       string
	NoHistory bool
	// Branch gives the key a history of its own on that branch, whose first run
	// is compared with the last run on Base. With a bucket, they default to what
	// CI's variables or the checkout say.
	Branch, Base string
	// Foreign says that the input comes from another machine, so that this one's
	// variables and checkout do not tell its branch.
	Foreign bool
	// Baseline is a reference to the output of a run that passed, and BaselineInput
	// that output itself. What it has too is not taken for the cause of a failure.
	// A history's last green run serves if neither is set.
	Baseline      string
	BaselineInput io.Reader
	// Full gives the whole report even when nothing has changed.
	Full bool
	// Warnings compares warnings with the last run too.
	Warnings bool

	// Formats are tried before the standard ones.
	Formats []*formats.Format
	// Stages go into the standard graph between classify and fingerprint. Each
	// takes and passes on *pipeline.Batch, in order.
	Stages []func(*pipeline.Graph) streams.Flow
	// Progress, if set, is called as the input is read, from one goroutine.
	Progress func(stages.Progress)
	// Started, if set, is called by [Run] once the command has started.
	Started func(*Live)

	// files are the input, if there are several.
	files []File
	// dir is where the command runs, if not in the current directory.
	dir string
	// masker knows the secrets of the environment, if a command is run.
	masker *stages.Masker
}

// Excerpt tunes [ViewExcerpt].
type Excerpt struct {
	// Head and Tail are how many first and last lines are shown.
	Head, Tail int
	// Threshold is the number of lines up to which nothing is folded.
	Threshold int
	// Keep are patterns, matched in any case, that Options.Keep adds to. Nil
	// means the words of failure and what the formats call one.
	Keep []string
	// AlsoKeep are further patterns, which take nothing away from those.
	AlsoKeep []string
	// Quiet leaves the warning about an over-broad pattern to the Notices.
	Quiet bool

	command string
}

// DefaultExcerpt returns the excerpt's defaults.
func DefaultExcerpt() *Excerpt { return &Excerpt{Head: 5, Tail: 5, Threshold: 20} }

// A UsageError says that an option or argument is wrong, whatever the input.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }
func (e *UsageError) Unwrap() error { return e.Err }

// Validate reports what is wrong with the options, as [Reduce] would before
// reading anything: a [*UsageError], or a [*sinks.BudgetError].
func (o Options) Validate() error {
	_, err := o.plan()
	return err
}

// Render returns the text that these options give for a finished reduction, so
// that one run can be shown both as a report and as Markdown. Options that act
// while the input is read, such as Keep and Format, stay as they were.
func (o Options) Render(report *Report) (string, error) {
	return o.render(context.Background(), report)
}

func (o Options) render(ctx context.Context, report *Report) (string, error) {
	if report.Rewrite != nil {
		// The title may hold a secret of the environment that the command ran in.
		o.Title = report.Rewrite(o.Title)
		o.Rewrite = nil
	}
	j, err := o.plan()
	if err != nil {
		return "", err
	}
	j.ownsCommand = report.Exit != nil
	j.history = report.History
	page, err := j.view.Fit(report.Summary, j.Budget)
	if err != nil {
		return "", err
	}
	if j.View == ViewHTML {
		return j.webPage(ctx, page)
	}
	return page.String(), nil
}

// plan fills in the defaults, and checks and compiles the options.
func (o Options) plan() (*job, error) {
	o.Budget = cmp.Or(o.Budget, DefaultBudget)
	o.MaxUnpacked = cmp.Or(max(o.MaxUnpacked, 0), DefaultMaxUnpacked)
	o.Format = cmp.Or(o.Format, formats.Auto)
	o.masker = cmp.Or(o.masker, stages.NewMasker(nil))
	o.View = cmp.Or(o.View, ViewReport)
	excerpt := *cmp.Or(o.Excerpt, DefaultExcerpt())
	o.Excerpt = &excerpt
	if o.Preserve == nil {
		o.Preserve = []pipeline.Level{pipeline.Fail, pipeline.Error, pipeline.Warn}
	}
	if o.NoHistory || o.View == ViewExcerpt {
		o.Key = ""
	}
	if o.Key == "" {
		o.Branch = ""
		o.Base = ""
	} else if !o.Foreign {
		o.Branch, o.Base = catalog.BranchHere(o.Store, o.dir, o.Branch, o.Base)
	}
	nameErr := cmp.Or(checkName("key", o.Key, maxKey), checkName("branch", o.Branch, maxBranch), checkName("base", o.Base, maxBranch))
	o.Key = o.shown(o.Key)
	o.Branch = o.shown(o.Branch)
	o.Base = o.shown(o.Base)
	o.Title = o.shown(o.Title)
	j := &job{Options: o}
	if err := cmp.Or(nameErr, j.checkStore(), j.checkLimits(), j.selectEncoding(), j.selectFormats(), j.compileKeep(), j.selectView()); err != nil {
		return nil, &UsageError{err}
	}
	if o.Budget < MinBudget {
		return nil, &sinks.BudgetError{Budget: o.Budget, Needed: MinBudget}
	}
	return j, nil
}

// shown returns a name or a command as reports and histories show it.
func (o Options) shown(text string) string {
	return stages.GroupOptions{NoRedact: o.NoRedact, Masker: o.masker, Rewrite: o.Rewrite}.ShownName(text)
}

func (j *job) checkLimits() error {
	switch {
	case j.Budget < 0 || j.Budget > MaxBudget:
		return fmt.Errorf("the budget must be between %d and %d bytes", MinBudget, MaxBudget)
	case min(j.Excerpt.Head, j.Excerpt.Tail, j.Excerpt.Threshold) < 0:
		return errors.New("head, tail and the collapse threshold cannot be negative")
	}
	return nil
}

func checkName(what, name string, limit int) error {
	switch {
	case len(name) > limit:
		return fmt.Errorf("a %s has at most %d bytes", what, limit)
	case !project.IsPlain(name):
		return fmt.Errorf("a %s is UTF-8 text without line breaks or other control characters", what)
	}
	return nil
}

func (j *job) selectEncoding() (err error) {
	j.encoding, err = input.EncodingNamed(j.Encoding)
	return err
}

func (j *job) selectFormats() error {
	registry := builtin.Formats().With(j.Formats...)
	if err := registry.Validate(); err != nil {
		return err
	}
	var known bool
	j.registry, known = registry.Select(j.Format)
	if !known {
		return fmt.Errorf("unknown format %q; `pith formats` lists them", j.Format)
	}
	return nil
}

func (j *job) selectView() error {
	switch excerpt := j.Excerpt; j.View {
	case ViewReport:
		j.view = j.reportView
	case ViewMarkdown:
		j.view = sinks.MarkdownView(j.reportView, j.Title)
	case ViewHTML:
		j.Full = true // A page is read without the last one at hand.
		j.Budget = min(j.Budget, maxOpenSize)
		j.view = j.reportView
	case ViewExcerpt:
		j.view = sinks.ExcerptView(sinks.ExcerptOptions{
			Command: excerpt.command, Head: excerpt.Head, Tail: excerpt.Tail, Threshold: excerpt.Threshold,
			Failures: excerpt.Keep == nil, Quiet: excerpt.Quiet,
		})
	default:
		return fmt.Errorf("unknown view %q; use %s, %s, %s or %s", j.View, ViewReport, ViewMarkdown, ViewHTML, ViewExcerpt)
	}
	return nil
}

func (j *job) reportView(summary *pipeline.Summary, budget int) *sinks.Page {
	// A run that has entered a history must not lose its news to an error.
	return sinks.ReportView(sinks.ReportOptions{Preserve: j.Preserve, Full: j.Full, Always: j.ownsCommand || j.Key != ""})(summary, budget)
}

func (j *job) compileKeep() error {
	sources, compile := j.Keep, pattern.Compile
	if j.View == ViewExcerpt {
		// The place that rustc prints under a message.
		j.keep = append(j.keep, func(text string) (bool, error) { return strings.HasPrefix(scan.Unindent(text), "--> "), nil })
		sources = slices.Concat(sources, j.Excerpt.Keep, j.Excerpt.AlsoKeep)
		compile = pattern.CompileAnyCase
		if j.Excerpt.Keep == nil {
			sources = append(sources, "error|warning|failed|panic|fatal")
		}
	}
	for _, source := range sources {
		compiled, err := compile(source)
		if err != nil {
			return err
		}
		j.addPattern(compiled)
	}
	return nil
}

func (j *job) addPattern(compiled *pattern.Pattern) {
	j.keep = append(j.keep, func(text string) (bool, error) {
		matched, err := compiled.Match(text)
		if err != nil && j.ownsCommand {
			j.notice(err.Error() + "; it was not tried on the rest of the output")
			return false, nil
		}
		return matched, err
	})
}
