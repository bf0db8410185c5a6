package pipeline

// A Level says how much a record matters. Its name is the selector that
// expands to every line of that level.
type Level uint8

// The levels. Unrated leaves the choice to the classify stage.
const (
	Unrated Level = iota
	Info
	Pass
	Skip
	Keep
	Warn
	Error
	Fail

	// Levels is the size of an array indexed by level.
	Levels = int(Fail) + 1
)

var levelNames = [Levels]string{"", "info", "pass", "skip", "keep", "warn", "error", "fail"}

func (l Level) String() string { return levelNames[l] }

// ParseLevel returns the level with the given name.
func ParseLevel(name string) (Level, bool) {
	for level := Info; level <= Fail; level++ {
		if level.String() == name {
			return level, true
		}
	}
	return Unrated, false
}

// A Role says what sort of thing a record is, whichever tool printed it.
type Role uint8

// The roles.
const (
	// Entry is a log entry. Entries that differ only in numbers, IDs and
	// times are one group.
	Entry Role = iota
	// Diagnostic is a compiler's or linter's message about a Place.
	// One that is printed twice counts once.
	Diagnostic
	// Test is a test's result, known by its Scope and Text.
	Test
	// Parent is a failed test that only sums up its subtests. It is counted,
	// but not listed.
	Parent
	// WrapUp says that something failed, not why. It counts as an error only
	// if nothing else explains the failure.
	WrapUp
	// Item is content: a file of a diff, a field of a document. The report
	// shows it through an Outline, and counts it if it is an error or warning.
	Item
	// Match is a line that a keep pattern matched.
	Match
)

// A Family is a class of formats.
type Family string

// The families.
const (
	// Tests is the output of test runners.
	Tests Family = "test-output"
	// Build is the output of compilers, linters and build tools.
	Build Family = "build"
	// Logs is any other text.
	Logs Family = "logs"
	// Content is what is read for its own sake: documents, diffs, listings.
	Content Family = "content"
)

// A Tool names the format that read a record.
type Tool struct {
	// Name is what -format takes.
	Name string
	// Title stands in a report's header: "go test output".
	Title  string
	Family Family
	// Untrusted says that a repository declared the format, so that its word makes no run green.
	Untrusted bool
	// File is the path of an untrusted format's file within its repository.
	File string
}

// TestCounts says how many tests ended in each way.
type TestCounts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// Add adds other to the counts.
func (c *TestCounts) Add(other TestCounts) {
	c.Passed += other.Passed
	c.Failed += other.Failed
	c.Skipped += other.Skipped
}

// Count adds one test of the given level.
func (c *TestCounts) Count(level Level) {
	switch level {
	case Pass:
		c.Passed++
	case Skip:
		c.Skipped++
	default:
		c.Failed++
	}
}

// Counts sums up a run.
type Counts struct {
	TestCounts
	// Errors and Warnings count diagnostics and log entries, not kinds.
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	Groups   int `json:"groups"`
}
