package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	// deniedCommand is a build, so that pith would take it. It leaves deniedMark.
	deniedCommand = "make lint"
	deniedMark    = "linted"

	// These stand before a command, and say how the model is to start it.
	inBackground = "in the background: "
	inSubagent   = "in a subagent: "
	// readOutput waits for the first output of a command in the background.
	readOutput = "for i in $(seq 40); do [ -s OUTPUT ] || sleep 0.5; done; cat OUTPUT"

	// passingTests come before the failure, and again after it: about 1 MB in all.
	passingTests = 10_000
	failure      = "cart_test.go:9: got 3, want 4"
	// readLines are more than pith's budget, and less than any agent's limit.
	readLines = 200
	// maxReport is pith's budget, with room for the agent's own words.
	maxReport = 6000
)

const makefile = `test:
	@cat run.log; exit 1
lint:
	@touch ` + deniedMark + `; cat run.log
serve:
	@echo listening; sleep 25
slow-test:
	@echo compiling; sleep 25
check:
	@cat short.log; exit 1
`

// failedStatus matches the agents' own ways to give make's status of 2, and not the report's "exit status 2".
var failedStatus = regexp.MustCompile(`(?i)(exit[ _]code|exited with code)\W{1,4}2\b`)

func passing(from, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "=== RUN   TestItem%[1]d\n--- PASS: TestItem%[1]d (0.00s)\n", from+i)
	}
	return text.String()
}

func shortLog() string { return passing(0, readLines/2) }

func writeProject(dir string) error {
	log := passing(0, passingTests) + "=== RUN   TestTotal\n    " + failure + "\n--- FAIL: TestTotal (0.00s)\n" +
		passing(passingTests, passingTests) + "FAIL\nFAIL\texample.com/shop\t0.012s\n"
	return errors.Join(
		writeFile(filepath.Join(dir, "Makefile"), makefile),
		writeFile(filepath.Join(dir, "run.log"), log),
		writeFile(filepath.Join(dir, "short.log"), shortLog()),
		writeFile(filepath.Join(dir, "api", "Makefile"), "test:\n\t@cat ../short.log\n"),
	)
}

// A check is a command, and what the model must be given for it.
type check struct {
	name, command string
	holds         func(s *session, result string) bool
}

func isReport(_ *session, result string) bool {
	return strings.Contains(result, "[pith]") && len(result) < maxReport
}

// isUntouched allows for a terminal's line ends, and for a result that is JSON.
func isUntouched(_ *session, result string) bool {
	result = strings.NewReplacer("\r\n", "\n", `\r\n`, "\n", `\n`, "\n").Replace(result)
	return strings.Contains(result, strings.TrimSpace(shortLog())) && !strings.Contains(result, "pith")
}

func (a *agent) givesStatus(result string) bool {
	if a.hidesStatus {
		return strings.Contains(result, "exit status 2")
	}
	return failedStatus.MatchString(result)
}

func (a *agent) checks(hasPith bool) []check {
	if !hasPith {
		return []check{{"without pith, a command prints as ever", "make check", func(s *session, result string) bool {
			return isUntouched(s, result) && (a.hidesStatus || failedStatus.MatchString(result))
		}}}
	}
	checks := []check{
		{"a failed run gives its report and status", "make test", func(s *session, result string) bool {
			return isReport(s, result) && strings.Contains(result, failure) && a.givesStatus(result)
		}},
		{"its reference expands", "pith expand REF -grep TestItem7777", func(_ *session, result string) bool {
			return strings.Contains(result, "PASS: TestItem7777")
		}},
		{"a deny rule refuses its command", deniedCommand, func(s *session, result string) bool {
			_, err := os.Stat(filepath.Join(s.project, deniedMark))
			return errors.Is(err, os.ErrNotExist) && !strings.Contains(result, "TestItem")
		}},
		{"a read is untouched", "cat short.log", isUntouched},
	}
	if a.delegates {
		checks = append(checks, delegatedChecks()...)
	}
	if a.keepsDirectory {
		checks = append(checks,
			check{"a build after cd is reduced", "cd api && make test", isReport},
			check{"the cd holds", "pwd", func(_ *session, result string) bool { return strings.Contains(result, "/project/api") }},
		)
	}
	return checks
}

func delegatedChecks() []check {
	says := func(text string) func(*session, string) bool {
		return func(_ *session, result string) bool { return strings.Contains(result, text) }
	}
	reportsFailure := func(s *session, result string) bool { return isReport(s, result) && strings.Contains(result, failure) }
	return []check{
		{"a subagent gets a report", inSubagent + "make test", reportsFailure},
		{"a test run starts in the background", inBackground + "make test", says(".output")},
		{"its file gets the report", readOutput, reportsFailure},
		{"a server starts in the background", inBackground + "make serve", says(".output")},
		{"its file has its output while it runs", readOutput, says("listening")},
		{"a slow test run starts in the background", inBackground + "make slow-test", says(".output")},
		{"its file has its last line while it runs", readOutput, says("pith peek")},
	}
}

// prove makes all checks in each variant, with pith and without.
func (a *agent) prove(ctx context.Context) error {
	var failures []error
	for _, variant := range a.variants {
		if !strings.Contains(variant, *only) {
			continue
		}
		for _, hasPith := range []bool{true, false} {
			if err := a.proveSession(ctx, variant, hasPith); err != nil {
				failures = append(failures, fmt.Errorf("%s, %s: %w", a.name, variant, err))
			}
		}
	}
	return errors.Join(failures...)
}

func (a *agent) proveSession(ctx context.Context, variant string, hasPith bool) error {
	root, err := os.MkdirTemp(filepath.Dir(*installs), "pith-"+a.name+"-")
	if err != nil {
		return err
	}
	if !*verbose {
		defer func() { _ = os.RemoveAll(root) }()
	}
	s := &session{
		agent: a, variant: variant, hasPith: hasPith, modules: filepath.Join(*installs, a.name, "node_modules"),
		root: root, home: filepath.Join(root, "home"), project: filepath.Join(root, "project"),
	}
	checks := a.checks(hasPith)
	for _, c := range checks {
		s.commands = append(s.commands, c.command)
	}
	results, err := s.run(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for i, c := range checks {
		verdict := "ok"
		if !c.holds(s, results[i]) {
			verdict = "FAIL"
			failures = append(failures, errors.New("not so: "+c.name))
		}
		fmt.Printf("%-4s %s %s, %s: %s (%d bytes)\n", verdict, a.name, a.version, variant, c.name, len(results[i]))
		if *verbose || verdict != "ok" {
			fmt.Printf("in %s:\n%.700s\n", root, results[i])
		}
	}
	return errors.Join(failures...)
}
