// Package declared makes a format of a TOML file, which gives a tool's signs and
// rules from line patterns to actions. docs/declared-formats.md describes the file.
package declared

import "github.com/pith/pith/pipeline"

// A header stands before a file's first table. It is all that is needed until
// a line may open a stretch.
type header struct {
	Name   string          `toml:"name"`
	Title  string          `toml:"title"`
	About  string          `toml:"about"`
	Family pipeline.Family `toml:"family"`
	// Also is a second family, for a tool that both builds and runs tests.
	Also pipeline.Family `toml:"also"`

	// The signs, as in [formats.Sign].
	Prefixes []string `toml:"prefixes"`
	Suffixes []string `toml:"suffixes"`
	Contains []string `toml:"contains"`
	Place    bool     `toml:"place"`
	Leading  bool     `toml:"leading"`

	// Opens must match a line with a sign, for a stretch to start there.
	// Without it, some rule of the first state must.
	Opens *expression `toml:"opens"`
}

// A definition is a whole file.
type definition struct {
	header

	// Confirm must match the opening line, or one of the next Within lines (400 at most, and by default).
	Confirm *expression `toml:"confirm"`
	Within  int         `toml:"within"`
	// Banner matches the tool's first line. Confirm looks no further than that, since what stands before it is another tool's.
	Banner *expression `toml:"banner"`
	// Resumes matches the tool's lines that look like another's, as in [formats.Format].
	Resumes *expression `toml:"resumes"`
	// Otherwise is what becomes of a line that no rule matches: "log" or "leave".
	// A test runner's default is the first, and any other tool's the second.
	Otherwise action `toml:"otherwise"`
	// Remember lists the fields that keep their value until a rule sets them again.
	Remember []string `toml:"remember"`

	// A runner's habits, as in [testrun.Options].
	Retries           bool   `toml:"retries"`
	CountsRetriesOnce bool   `toml:"counts_retries_once"`
	ExplainsAll       bool   `toml:"explains_all"`
	SubtestSeparator  string `toml:"subtest_separator"`
	// StepSeparator stands before the steps that a runner adds to a test's name
	// above its account. The test's recap then takes that account.
	StepSeparator string `toml:"step_separator"`

	Rules   []*rule  `toml:"rule"`
	Samples []Sample `toml:"sample"`
}

// firstState is the state in which a stretch starts. A line that is not blank,
// and that no rule of another state matches, is tried again in this one.
const firstState = "start"

// A rule says what a line means. The first that matches counts.
type rule struct {
	// In lists the states in which the rule holds. Empty means all.
	In []string `toml:"in"`
	// Match is the pattern. Its named groups set the fields of their names.
	Match *expression `toml:"match"`
	// Or lists further patterns, which are tried in order if Match fails.
	Or []*expression `toml:"or"`
	// Set gives fields further values, in which $field and ${field} stand for
	// those after the match. A count may be a sum: "$failures + $errors".
	Set map[string]string `toml:"set"`
	// Do is the action. The default is "ignore".
	Do action `toml:"do"`
	// Then is the next state.
	Then string `toml:"then"`
	// Continue offers the line to the rules below as well, in the next state.
	Continue bool `toml:"continue"`
	// Last ends the stretch after the line.
	Last bool `toml:"last"`
}
