// Package action is the logic of the GitHub Action; action.yml only wires it up.
package action

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/secrets"
	"github.com/pith/pith/internal/store"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/sinks"
)

// maxSummary leaves room below 1 MiB, past which GitHub drops a summary whole.
const maxSummary = 900_000

// A Step is one use of the Action, with its inputs.
type Step struct {
	Runner  *Runner
	Options *pith.Options
	// Tee says that the raw output goes to the log.
	Tee bool

	script, cacheKey                                 string
	timeout                                          time.Duration
	summary, annotations, fail, cacheOriginals, html bool
}

// Declare adds a flag for each input that is not one of the Options.
func (s *Step) Declare(flags *flag.FlagSet) {
	flags.StringVar(&s.script, "run", "", "")
	flags.StringVar(&s.cacheKey, "cache-key", "pith", "")
	flags.DurationVar(&s.timeout, "timeout", 0, "")
	flags.BoolVar(&s.summary, "summary", true, "")
	flags.BoolVar(&s.annotations, "annotations", true, "")
	flags.BoolVar(&s.fail, "fail", true, "")
	flags.BoolVar(&s.cacheOriginals, "cache-originals", false, "")
	flags.BoolVar(&s.html, "html", false, "")
	flags.BoolVar(&s.Tee, "tee", true, "")
}

// resolve names the history and its store, and returns a short ID for them. Each
// history has a store and a cache of its own, so that steps and jobs with other
// commands do not overwrite it.
func (s *Step) resolve() (id string, err error) {
	s.script = strings.TrimSpace(s.script)
	switch {
	case s.script == "":
		return "", errors.New("the run input is empty")
	case s.timeout < 0:
		return "", errors.New("the timeout cannot be negative")
	}
	s.Options.Key = cmp.Or(s.Options.Key, project.Find("").Key(s.script))
	s.Options.Title = s.script
	id = digest(secrets.Mask(s.Options.Key))
	s.Options.Store = cmp.Or(s.Options.Store, filepath.Join(s.Runner.temp, "pith", "store-"+id))
	if !store.IsShared(s.Options.Store) {
		// Later steps may run in another directory.
		s.Options.Store, err = filepath.Abs(store.Resolve(s.Options.Store))
		if err != nil {
			return "", err
		}
	}
	return id, s.Options.Validate()
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:6])
}

// Prepare says what the cache steps are to restore and save: for a bucket, nothing.
func (s *Step) Prepare() error {
	id, err := s.resolve()
	if err != nil || store.IsShared(s.Options.Store) {
		return err
	}
	if strings.Contains(s.cacheKey, ",") {
		return errors.New("a cache-key cannot have a comma")
	}
	path := s.Options.Store
	// Originals are not masked, and a pull request from a fork can read the cache.
	if !s.cacheOriginals {
		path = filepath.Join(path, "histories")
	}
	// A cache is never overwritten, and of those with a prefix the newest is restored.
	prefix := s.cacheKey + "-" + id + "-"
	return s.Runner.setOutputs(output{"path", path}, output{"prefix", prefix}, output{"key", prefix + rand.Text()})
}

// Run runs the command, publishes its report, and returns the step's exit status.
func (s *Step) Run(ctx context.Context) (status int, err error) {
	if _, err := s.resolve(); err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp(s.Runner.temp, "pith-")
	if err != nil {
		return 0, err
	}
	s.Runner.removeMatchers()
	defer s.Runner.restoreMatchers()
	report, err := s.runScript(ctx, filepath.Join(dir, "run.sh"))
	if err != nil {
		return 0, err
	}
	if report.Text != "" {
		s.Runner.show(report.Text)
	}
	for _, notice := range report.Notices {
		s.Runner.warn(notice)
	}
	if s.annotations {
		for _, a := range annotationsOf(report.Summary, newWorkspace(s.Runner.workspace, ".")) {
			s.Runner.annotate(a)
		}
	}
	if err := s.summarize(report); err != nil {
		s.Runner.warn("the job summary was not written: " + err.Error())
	}
	if err := s.writePage(ctx, report, dir); err != nil {
		s.Runner.warn("the HTML page was not written: " + err.Error())
	}
	if err := s.setOutputs(report, dir); err != nil || !s.fail {
		return 0, err
	}
	// Windows has statuses that bash would take for 0.
	if code := report.Exit.Code; code >= 0 && code < 256 {
		return code, nil
	}
	return 1, nil
}

// runScript runs bash as a step with "shell: bash" does. The script goes through
// a file, since on Windows bash does not unquote arguments as others do.
func (s *Step) runScript(ctx context.Context, file string) (*pith.Report, error) {
	if err := os.WriteFile(file, []byte(s.script+"\n"), 0o600); err != nil {
		return nil, err
	}
	defer func() { _ = os.Remove(file) }()
	log := startOutputLog(s.Runner, s.Tee, s.Options.Rewrite)
	defer log.close()
	command := pith.Command{
		Args:    []string{"bash", "--noprofile", "--norc", "-eo", "pipefail", filepath.ToSlash(file)},
		Timeout: s.timeout, Attached: true, Tee: log,
	}
	return pith.Run(ctx, command, *s.Options)
}

func (s *Step) summarize(report *pith.Report) error {
	if !s.summary || s.Runner.summary == "" {
		return nil
	}
	options := *s.Options
	options.View = pith.ViewMarkdown
	options.Budget = min(options.Budget, maxSummary)
	text, err := options.Render(report)
	if err != nil {
		return err
	}
	if s.Tee {
		text += "\n" + whereInLog(report.Summary, text)
	}
	return appendLines(s.Runner.summary, text)
}

// writePage leaves the page for action.yml to upload. The artifact takes the file's name, which no
// other step, job or attempt of the run may have.
func (s *Step) writePage(ctx context.Context, report *pith.Report, dir string) error {
	if !s.html {
		return nil
	}
	var page bytes.Buffer
	if err := pith.WritePage(ctx, &page, report, *s.Options); err != nil {
		return err
	}
	file := filepath.Join(dir, words.Join("-", "pith", os.Getenv("GITHUB_JOB"), digest(rand.Text()))+".html")
	if err := os.WriteFile(file, page.Bytes(), 0o600); err != nil {
		return err
	}
	return s.Runner.setOutputs(output{"html", file})
}

func (s *Step) setOutputs(report *pith.Report, dir string) error {
	var document bytes.Buffer
	textFile, jsonFile := filepath.Join(dir, "report.txt"), filepath.Join(dir, "report.json")
	if err := errors.Join(
		sinks.WriteJSON(&document, report.Document()),
		os.WriteFile(jsonFile, document.Bytes(), 0o600),
		os.WriteFile(textFile, []byte(report.Text), 0o600),
	); err != nil {
		return err
	}
	result, failing := "pass", report.Counts.Failed
	if report.Exit.Code != 0 {
		result = "fail"
		failing = cmp.Or(failing, report.Counts.Errors)
	}
	changes := cmp.Or(report.Changes, &pipeline.Changes{})
	return s.Runner.setOutputs(
		output{"exit-code", strconv.Itoa(report.Exit.Code)},
		output{"result", result},
		output{"new", strconv.Itoa(len(changes.New))},
		output{"fixed", strconv.Itoa(len(changes.Fixed))},
		output{"failing", strconv.Itoa(failing)},
		output{"new-warnings", strconv.Itoa(len(changes.NewWarnings))},
		output{"report", textFile},
		output{"json", jsonFile},
		output{"store", s.Options.Store},
	)
}
