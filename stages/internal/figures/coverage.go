package figures

import (
	"path"
	"slices"
	"strings"

	"github.com/pith/pith/internal/lazy"
	"github.com/pith/pith/pipeline"
)

const (
	ofStatements  = "% of statements"
	istanbulTotal = "All files"
)

var (
	goPackageLine      = lazy.Regexp(`^(?:ok +)?\t(\S+)\t.*coverage: ([\d.]+)% of statements`)
	goBareLine         = lazy.Regexp(`^coverage: ([\d.]+)% of statements`)
	goFunctionLine     = lazy.Regexp(`^(?:(\S+\.go):\d+|total):\t+(\S+)\t+([\d.]+)%$`)
	istanbulSummaryRow = lazy.Regexp(`^(?:Statements|Branches|Functions|Lines) +: (\S+)% \( \d+/\d+ \)`)
	// coveragePyRow has a name, two or four counts, a percentage and the lines that were missed.
	coveragePyRow = lazy.Regexp(`^(\S.*?)(?: +\d+){2,4} +([\d.]+)%(?: +(.*))?$`)
)

func coverage(name string) *pipeline.Figure {
	return &pipeline.Figure{Kind: pipeline.Coverage, Name: name}
}

// goCoverage reads a package's last line. In a run of one folder, and for a
// package that failed, the percentage stands on the line before.
func goCoverage(text, previous string) *pipeline.Figure {
	if strings.HasPrefix(text, "coverage: ") && goBareLine().MatchString(text) {
		return coverage("")
	}
	if !strings.HasPrefix(text, "ok  \t") && !strings.HasPrefix(text, "FAIL\t") && !strings.HasSuffix(text, ofStatements) {
		return nil
	}
	if !strings.Contains(text, ofStatements) && !strings.Contains(previous, ofStatements) {
		return nil
	}
	if match := goPackageLine().FindStringSubmatch(text); match != nil {
		figure := coverage(match[1])
		measure(figure, match[2], ofStatements)
		return figure
	}
	match, fields := goBareLine().FindStringSubmatch(previous), strings.Fields(text)
	if match == nil || len(fields) < 2 {
		return nil
	}
	figure := coverage(fields[1])
	measure(figure, match[1], ofStatements)
	return figure
}

// goFunctionCoverage reads a line of "go tool cover -func". The name leaves out
// the line number, which shifts with every edit.
func goFunctionCoverage(text string) *pipeline.Figure {
	if !strings.Contains(text, ":\t") {
		return nil
	}
	match := goFunctionLine().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	figure := coverage(match[1] + " " + match[2])
	if match[1] == "" {
		figure.Name = "total"
		figure.Total = true
	}
	measure(figure, match[3], ofStatements)
	return figure
}

func openCoveragePy(header string) block {
	columns := strings.Fields(header)
	if !slices.Contains(columns, "Stmts") || !slices.Contains(columns, "Cover") {
		return nil
	}
	return func(text string) (*pipeline.Figure, bool) {
		match := coveragePyRow().FindStringSubmatch(text)
		if match == nil {
			return nil, isRule(text)
		}
		figure := coverage(match[1])
		figure.Total = figure.Name == "TOTAL"
		figure.Note = missing(match[3])
		measure(figure, match[2], "%")
		return figure, true
	}
}

// openIstanbul reads a table in which files are indented under their folder.
func openIstanbul(header string) block {
	if !strings.Contains(header, "| % Stmts |") {
		return nil
	}
	const fileIndent = "  "
	units := istanbulUnits()
	folder := ""
	return func(text string) (*pipeline.Figure, bool) {
		cells := strings.Split(text, "|")
		if isRule(text) || len(cells) != len(units)+2 {
			return nil, isRule(text)
		}
		figure := coverage(strings.TrimSpace(cells[0]))
		figure.Total = figure.Name == istanbulTotal
		if strings.HasPrefix(text, fileIndent) {
			figure.Name = path.Join(folder, figure.Name)
		} else {
			folder = strings.Clone(figure.Name)
		}
		for i, unit := range units {
			measure(figure, strings.TrimSpace(cells[1+i]), unit)
		}
		figure.Note = missing(strings.TrimSpace(cells[len(cells)-1]))
		return figure, true
	}
}

func istanbulUnits() []string { return []string{"% stmts", "% branch", "% funcs", "% lines"} }

// openIstanbulSummary reads the totals, which come one to a line and end with a ruler.
func openIstanbulSummary() block {
	total, units := coverage(istanbulTotal), istanbulUnits()
	total.Total = true
	return func(text string) (*pipeline.Figure, bool) {
		match := istanbulSummaryRow().FindStringSubmatch(text)
		if match == nil || len(units) == 0 {
			return nil, text != "" && strings.Trim(text, "=") == ""
		}
		measure(total, strings.Clone(match[1]), units[0])
		units = units[1:]
		if len(units) > 0 {
			return nil, true
		}
		return total, true
	}
}

func missing(lines string) string {
	if lines == "" {
		return ""
	}
	return "missing " + lines
}
