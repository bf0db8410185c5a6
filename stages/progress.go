package stages

import "github.com/pith/pith/internal/words"

// Progress is how far a reduction has come.
type Progress struct {
	Bytes                 int64
	Lines, Failed, Errors int
}

func (p Progress) String() string {
	return words.Join(", ", words.Count(p.Lines, "line"), p.Troubles())
}

// Troubles writes "2 failed, 1 error", or nothing if there are none.
func (p Progress) Troubles() string {
	if p.Errors == 0 {
		return words.IfAny(p.Failed, "failed")
	}
	return words.Join(", ", words.IfAny(p.Failed, "failed"), words.Count(p.Errors, "error"))
}
