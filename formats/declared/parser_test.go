package declared_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/declared"
	"github.com/pith/pith/formats/formattest"
	"github.com/pith/pith/pipeline"
)

const runnerRules = `name = "checks"
family = "test-output"
prefixes = ["SUITE "]
remember = ["scope"]
rule = [
  { match = '^SUITE (?<scope>.+)' },
  { match = '^GOOD (?<name>.+)', do = "pass" },
  { match = '^BAD (?<name>.+)', do = "fail", then = "account" },
  { match = '^AGAIN', do = "start-over" },
  { match = '^BEFORE (?<message>.+)', do = "hold" },
  { match = '^DONE (?<total>\d+) (?<a>\d+) (?<b>\d+)', set = { failed = "$a + $b", scope = "" }, do = "end", last = true },
  { in = ["account"], match = '^  (?<text>.+)', do = "cause" },
]`

const linterRules = `name = "lint"
prefixes = ["FILE "]
remember = ["file"]
rule = [
  { match = '^FILE (?<file>.+)' },
  { match = '^(?<line>\d+) (?<severity>\w+) (?<code>\w+)$', do = "diagnostic", then = "message" },
  { in = ["message"], match = '^  (?<message>.+)', do = "message" },
]`

func findings(t *testing.T, rules, input string) string {
	t.Helper()
	file, err := declared.Parse("test.toml", []byte(rules), declared.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report := formattest.Reduce(t, []byte(input), pith.Options{Formats: []*formats.Format{file.Format}, NoStore: true})
	text := fmt.Sprint(report.Counts.Passed, " ", report.Counts.Failed)
	if report.CutOff {
		text += " cut off"
	}
	for _, group := range report.Groups {
		if group.Level < pipeline.Warn {
			continue
		}
		text += "; " + group.Level.String() + " " + group.Name()
		for _, quote := range group.Detail.Quotes {
			text += " | " + quote.Text
		}
	}
	return text
}

func TestRulesBecomeRecords(t *testing.T) {
	for name, c := range map[string]struct{ rules, input, want string }{
		"a failure and its account": {runnerRules, "SUITE s\nGOOD a\nBAD b\n  1 is not 2\nDONE 9 1 0\n", "8 1; fail b (s) | 1 is not 2"},
		"a sum of counts":           {runnerRules, "SUITE s\nDONE 9 1 2\n", "6 3"},
		"a block ends by itself":    {runnerRules, "SUITE s\nBAD b\nhello\n  no cause\nDONE 1 1 0\n", "0 1; fail b (s)"},
		"an account before a name":  {runnerRules, "SUITE s\nBEFORE no cart\nBAD b\nDONE 1 1 0\n", "0 1; fail b (s) | no cart"},
		"an account with no name":   {runnerRules, "SUITE s\nBEFORE no cart\nGOOD b\nDONE 1 0 0\n", "1 0; error no cart"},
		"no ending":                 {runnerRules, "SUITE s\nGOOD a\n", "1 0 cut off"},
		"only the banner":           {runnerRules, "SUITE s\n", "0 0 cut off"},
		"a second round":            {runnerRules, "SUITE s\nGOOD a\nBAD b\nAGAIN\nBAD c\nDONE 3 1 0\n", "2 1; fail c (s)"},
		"a later message":           {linterRules, "FILE a.x\n3 warning W1\n  too long\n  by 4\n", "0 0; warn a.x:3: too long (W1) | by 4"},
	} {
		if got := findings(t, c.rules, c.input); !strings.EqualFold(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestAMisspeltFieldIsAnError(t *testing.T) {
	_, err := declared.Parse("test.toml", []byte(strings.Replace(linterRules, "?<message>", "?<mesage>", 1)), declared.Options{})
	if err == nil || !strings.Contains(err.Error(), `test.toml:7: rule.match: nothing reads the group "mesage"`) {
		t.Error(err)
	}
}

// Parts of a long stretch are matched ahead from a guess at the state, which is wrong within a block.
func TestALongStretchIsReadInItsTrueStates(t *testing.T) {
	const rules = `name = "checks"
family = "test-output"
prefixes = ["BEGIN"]
rule = [
  { in = ["quoted"], match = '^UNQUOTE', then = "start" },
  { in = ["quoted"], match = '^' },
  { match = '^QUOTE', then = "quoted" },
  { match = '^GOOD (?<name>.+) \(slow\)$', or = ['^GOOD (?<name>.+)'], do = "pass" },
  { match = '^BEGIN' },
]`
	var input strings.Builder
	input.WriteString("BEGIN\n")
	for block := range 20 {
		for test := range 700 {
			fmt.Fprintf(&input, "GOOD é%d-%d%s\n", block, test, strings.Repeat(" (slow)", test%2))
		}
		input.WriteString([]string{"QUOTE\n", "UNQUOTE\n"}[block%2])
	}
	if got := findings(t, rules, input.String()); got != "7000 0" {
		t.Errorf("got %s", got)
	}
}
