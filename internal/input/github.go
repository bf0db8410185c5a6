package input

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// GitHub's zip of a run's logs has a job as "0_build.txt", as a folder of steps
// such as "build/1_Set up job.txt", or as both. The folder may also hold
// "system.txt", which is about finding a runner. A job from GitHub's older
// service has a negative number, and may be there under both numbers.

// A logName is the name of such a file, taken apart.
type logName struct {
	job    string
	number int
	// inFolder says that it is a step or, with isSystem, the file about the runner.
	inFolder, isSystem bool
}

func parseLogName(name string) (_ logName, ok bool) {
	folder, base, inFolder := strings.Cut(name, "/")
	if !inFolder {
		base = name
	}
	if inFolder && base == "system.txt" {
		return logName{job: folder, inFolder: true, isSystem: true}, true
	}
	base, isText := strings.CutSuffix(base, ".txt")
	digits, title, _ := strings.Cut(base, "_")
	number, err := strconv.Atoi(digits)
	if inFolder {
		title = folder
	}
	return logName{job: title, number: number, inFolder: inFolder}, isText && err == nil && title != ""
}

// key is the same for a job's file and its folder, whose punctuation GitHub replaces in different ways.
func (n logName) key() string {
	return strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, n.job)
}

// jobsOnce returns the entries with each of GitHub's jobs as one. Other files stay as they are.
func jobsOnce(entries []entry) (kept []entry) {
	whole, current, isJobFolder := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, file := range entries {
		switch name, ok := parseLogName(file.name); {
		case !ok:
		case !name.inFolder:
			whole[name.key()] = true
			current[name.job] = current[name.job] || name.number >= 0
		case name.isSystem || strings.HasSuffix(file.name, "/1_Set up job.txt"):
			isJobFolder[name.job] = true
		}
	}
	steps := map[string][]entry{}
	for _, file := range entries {
		switch name, ok := parseLogName(file.name); {
		case !ok:
			kept = append(kept, file)
		case name.inFolder && whole[name.key()], name.number < 0 && current[name.job]:
		case name.inFolder && isJobFolder[name.job]:
			if steps[name.job] == nil {
				kept = append(kept, entry{name: name.job})
			}
			steps[name.job] = append(steps[name.job], file)
		default:
			kept = append(kept, file)
		}
	}
	for i := range kept {
		if kept[i].parts == nil {
			kept[i].addSteps(steps[kept[i].name])
		}
	}
	return kept
}

func (e *entry) addSteps(steps []entry) {
	slices.SortStableFunc(steps, func(a, b entry) int {
		first, _ := parseLogName(a.name)
		second, _ := parseLogName(b.name)
		return cmp.Compare(first.number, second.number)
	})
	for _, step := range steps {
		e.parts = append(e.parts, step.parts...)
	}
}
