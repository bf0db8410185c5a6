package rank

import (
	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/signals"
)

// What a line says itself.
const (
	saysFatal    = 50.0
	saysError    = 45.0
	saysAlarming = 30.0
	// saysLogged is for an error in a program's own log, as tests provoke them.
	saysLogged  = 26.0
	saysPlace   = 14.0
	saysUneasy  = 12.0
	saysWarning = 6.0
	// saysRemark is for each grade of alarm in a warning or a line of information.
	saysRemark = 4.0
)

// ownScore returns the score of what a line says itself.
func ownScore(line *pipeline.Candidate, alarm pipeline.Alarm) float64 {
	text, level := line.Body(), line.Level
	isError := level >= pipeline.Error
	switch {
	case line.Overruled && level < pipeline.Warn:
		return 0
	case !isError && logs.IsSuccess(text), line.Mark == pipeline.Command, trace.IsFrame(text):
		return 0
	case line.WrapUp:
		return saysAlarming
	case !isError && !line.Overruled && isLoggedResult(text):
		return saysError
	case level == pipeline.Warn && alarm < pipeline.Fatal:
		return saysWarning + saysRemark*float64(alarm)
	case level == pipeline.Info && alarm < pipeline.Fatal:
		return saysRemark * float64(alarm)
	case alarm == pipeline.Alarming && signals.CountsFailures(text):
		return saysError
	case isError && signals.IsTimed(text):
		return saysLogged
	case alarm == pipeline.Fatal:
		return saysFatal
	case isError || isFlaggedByCI(line.Mark, alarm):
		return saysError
	case alarm == pipeline.Alarming || logs.IsFailureMark(text):
		return saysAlarming
	case startsWithPlace(text):
		return saysPlace + saysUneasy*float64(alarm)
	}
	return saysUneasy * float64(alarm)
}

// isLoggedResult knows a runner that logs a failed test as information.
func isLoggedResult(text string) bool {
	return scan.Contains(text, " FAILED", " FAIL ", " FAILURE [") && !signals.IsTimed(text)
}

func isFlaggedByCI(mark pipeline.Mark, alarm pipeline.Alarm) bool {
	return mark == pipeline.Flagged || mark.Divides() && alarm > pipeline.Calm
}

func startsWithPlace(text string) bool {
	_, _, ok := scan.Place(scan.Unindent(text))
	return ok
}
