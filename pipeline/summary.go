package pipeline

import (
	"slices"
)

// A Summary is all that is known of an input once it has ended. It is the one
// element that flows from the group stage on. Its text has been through
// Rewrite, except for the candidates, which the rank stage removes. The *** of a
// secret may be followed by a private-use character, which a view makes a number.
type Summary struct {
	// Ref is the ID of the stored original, or empty if none was stored.
	Ref   string
	Bytes int64
	Lines int
	// Inputs are the files that the input is made of, or none if it is a single one.
	Inputs []InputFile
	// Budget is the size of report that the summary holds enough text for.
	Budget int
	// Tools are the formats that read lines, in order of appearance.
	Tools  []*Tool
	Counts Counts
	// Unprinted is the part of Counts that no group holds.
	Unprinted Unprinted
	// Exit is how the command ended, if that is known.
	Exit *Exit
	// CutOff says that a tool's output stopped in the middle.
	CutOff bool
	// Running says that the command has more to print, so that nothing here is its result.
	Running bool
	// Binary says that the input is not text, and was only stored.
	Binary bool

	// Groups are in input order.
	Groups []*Group
	// Kinds counts the fingerprints, also those that got no group of their own.
	Kinds int
	// Slots maps each slot of the line index to a group's Number.
	Slots []int
	// Leftover is the group of the bytes that no record covers, if any.
	Leftover   *Group
	Outlines   []*Outline
	Transcript Transcript
	Tests      TestResults
	// Figures and Tables are empty if a custom stage has edited records.
	Figures Figures
	Tables  []Table
	// Printed is kept only for a history or a baseline.
	Printed Printed
	// Baseline, if set, holds the kinds of line of a run that passed. It stands in for the history's.
	Baseline HashSet
	// Rewrite redacts input text and applies the program's own hook.
	Rewrite func(text string) string

	// Judged and Ranked say that those stages have done their work.
	Judged, Ranked bool
	// Passed says that a status or a runner's own verdict shows that the run passed.
	// The judge stage sets it. A run of which nothing says has neither passed nor failed.
	Passed bool
	// ErrorsUncounted says that the errors are an unknown tool's, so that their number is not that
	// of its failures. Tally is then its own line of counts, if it has one. The judge stage sets both.
	ErrorsUncounted bool
	Tally           string
	// Complaints is a hash of the kinds of line that speak of a failure but are
	// no error. The judge stage sets it if the run failed and no test did.
	Complaints uint64
	// Evidence is the lines that best tell how the run ended, in input order.
	// The rank stage leaves it empty for a run that passed, a service's log, and content.
	Evidence []Evidence
	// Explained says that the rank stage is sure of why the run failed, and
	// ReadCause that a format has read the reason as a failed test or an error.
	Explained, ReadCause bool
	// ByContrast says that it is sure only of which lines a green run did not print.
	ByContrast bool

	// Changes is set by the diff stage if there is a history.
	Changes *Changes
	// Notices are pith's own troubles, which did not stop the report.
	Notices []string
}

// An Exit is how a command ended.
type Exit struct {
	Code int
	// Reason says what stopped it, if it did not end by itself:
	// "killed by SIGTERM".
	Reason string
}

// Stopped reports whether the output may lack its end.
func (s *Summary) Stopped() bool {
	return s.CutOff || s.Exit != nil && s.Exit.Reason != ""
}

// Failed reports whether the run as a whole is known to have failed. A log
// with errors in it need not have.
func (s *Summary) Failed() bool {
	if s.Counts.Failed > 0 || s.Stopped() {
		return true
	}
	if s.Exit != nil {
		return s.Exit.Code != 0
	}
	for _, group := range s.Groups {
		isCompileError := group.Role == Diagnostic && group.Level == Error
		if isCompileError || group.Role == WrapUp {
			return true
		}
	}
	return len(s.Transcript.FailedSteps) > 0
}

// Has reports whether a format of one of the families read any line.
func (s *Summary) Has(families ...Family) bool {
	return slices.ContainsFunc(s.Tools, func(tool *Tool) bool { return slices.Contains(families, tool.Family) })
}

// FormatFiles returns the files of the repository's formats that read any line.
func (s *Summary) FormatFiles() (files []string) {
	for _, tool := range s.Tools {
		if tool.File != "" && !slices.Contains(files, tool.File) {
			files = append(files, tool.File)
		}
	}
	return files
}

// IsContent reports whether most of the input is a document, a diff or a
// listing, and not other text with some of that in it.
func (s *Summary) IsContent() bool {
	logged := 0
	for _, group := range s.Groups {
		if group.Level == Info && group != s.Leftover && !group.Claimed() {
			logged += group.Lines
		}
	}
	return s.Has(Content) && 2*logged <= s.Lines
}
