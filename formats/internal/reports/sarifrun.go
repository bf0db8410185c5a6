package reports

import (
	"bytes"
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/internal/jsonscan"
	"github.com/pith/pith/pipeline"
)

const (
	// maxListed bounds a run's rules and artifacts.
	maxListed = 100_000
	// maxArguments bounds those of a message, and the messages of a rule.
	maxArguments = 16
)

// A sarifRun holds what results refer to: rules and files.
type sarifRun struct {
	// described says that the tool's description, with all rules, has ended.
	described bool
	rule      *sarifRule
	// listed are the driver's rules in order, and byID also has its extensions'.
	listed    []*sarifRule
	byID      map[string]*sarifRule
	artifacts []string
}

type sarifRule struct {
	id       string
	level    pipeline.Level
	messages map[string]string
}

func (r *sarifRun) read(path []byte, w *walker) {
	if field, ok := bytes.CutPrefix(path, []byte(".tool.driver.rules")); ok {
		r.readRule(field, w)
		if len(field) == 0 && w.Kind == jsonscan.Object && len(r.listed) < maxListed {
			r.listed = append(r.listed, r.rule)
		}
	} else if field, ok := bytes.CutPrefix(path, []byte(".tool.extensions.rules")); ok {
		r.readRule(field, w)
	}
	switch string(path) {
	case ".tool":
		r.described = w.Kind == jsonscan.End
	case ".artifacts":
		if w.Kind == jsonscan.Object && len(r.artifacts) < maxListed {
			r.artifacts = append(r.artifacts, "")
		}
	case ".artifacts.location.uri":
		if last := len(r.artifacts) - 1; last >= 0 && r.artifacts[last] == "" {
			r.artifacts[last] = pipeline.Copy(fileOf(w.text()))
		}
	}
}

func (r *sarifRun) readRule(field []byte, w *walker) {
	if len(field) == 0 && w.Kind == jsonscan.Object {
		r.rule = &sarifRule{}
	}
	switch rule := r.rule; {
	case rule == nil || w.Kind != jsonscan.String:
	case string(field) == ".id" && len(r.byID) < maxListed:
		rule.id = pipeline.Copy(w.text())
		if r.byID == nil {
			r.byID = map[string]*sarifRule{}
		}
		r.byID[rule.id] = rule
	case string(field) == ".defaultConfiguration.level":
		rule.level = sarifLevel(w.text())
	case bytes.HasPrefix(field, []byte(".messageStrings.")) && bytes.HasSuffix(field, []byte(".text")) && len(rule.messages) < maxArguments:
		if rule.messages == nil {
			rule.messages = map[string]string{}
		}
		rule.messages[string(field)] = pipeline.Copy(w.text())
	}
}

// complete fills in what a result leaves to its rule and its run.
func (r *sarifRun) complete(result *sarifResult) {
	rule := r.byID[result.rule]
	if rule == nil && result.ruleIndex > 0 && result.ruleIndex <= len(r.listed) {
		rule = r.listed[result.ruleIndex-1]
	}
	if rule != nil {
		result.rule = cmp.Or(result.rule, rule.id)
		result.level = cmp.Or(result.level, rule.level)
		if result.message == "" {
			result.message = rule.messages[".messageStrings."+result.messageID+".text"]
		}
	}
	result.level = cmp.Or(result.level, pipeline.Warn)
	if len(result.arguments) > 0 {
		var pairs []string
		for i, argument := range result.arguments {
			pairs = append(pairs, "{"+strconv.Itoa(i)+"}", argument)
		}
		result.message = strings.NewReplacer(pairs...).Replace(result.message)
	}
	if result.place.File == "" && result.artifact > 0 && result.artifact <= len(r.artifacts) {
		result.place.File = r.artifacts[result.artifact-1]
	}
}

// fileOf turns a URI into the path that an editor would open.
func fileOf(uri string) string {
	path, isFile := strings.CutPrefix(uri, "file://")
	if isFile && scan.At(path, len("/C")) == ':' {
		path = path[1:]
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		return printable(decoded)
	}
	return path
}
