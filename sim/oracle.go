package sim

import "slices"

// The oracle works out from docs/history.md, and from nothing of pith's code,
// what each report should say.
type oracle struct {
	runs     int
	previous *transcript
	killed   bool
	// past holds a subject's outcome in every run, for as long as it is followed.
	past map[subject][]outcome
	// messages are those of each subject's last failure.
	messages map[subject]int
}

type outcome int

const (
	good outcome = iota
	bad
	unknown
)

// A verdict is what a report should say has changed.
type verdict struct {
	fresh, fixed, notRun, changed, flaky []subject
	streaks                              map[subject]int
	still                                int
	unchanged                            bool
	// newPrints are those that the last run did not have.
	newPrints []string
	recounted bool
}

func newOracle() *oracle {
	return &oracle{past: map[subject][]outcome{}, messages: map[subject]int{}}
}

func (o *oracle) failedLast(id subject) bool {
	past := o.past[id]
	return len(past) > 0 && past[len(past)-1] == bad
}

// flakyChanges is how many changes in ten runs make a test flaky.
const flakyChanges = 3

func lastTen[T any](past []T) []T { return past[max(len(past)-10, 0):] }

func isFlaky(past []outcome) bool {
	ran := slices.DeleteFunc(slices.Clone(lastTen(past)), func(o outcome) bool { return o == unknown })
	return len(slices.Compact(ran))-1 >= flakyChanges
}

func streak(past []outcome) (n int) {
	for n < len(past) && past[len(past)-1-n] == bad {
		n++
	}
	return n
}

// judge takes the next run.
func (o *oracle) judge(t *transcript, killed bool) verdict {
	names := o.matchUnscoped(t)
	v := verdict{streaks: map[subject]int{}}
	now, flipped := map[subject]outcome{}, false
	for id := range o.past {
		now[id] = o.outcomeOf(id, t, killed)
	}
	for _, id := range t.order {
		now[id] = bad
		if o.past[id] == nil {
			o.past[id] = make([]outcome, o.runs)
		}
	}
	for id, outcome := range now {
		before := o.failedLast(id)
		o.past[id] = append(o.past[id], outcome)
		flaky := isFlaky(o.past[id])
		switch {
		case o.runs == 0:
		case outcome == unknown:
			if before {
				v.notRun = append(v.notRun, id)
			}
		case flaky:
			v.flaky = append(v.flaky, id)
			flipped = flipped || before != (outcome == bad)
			if outcome == bad && o.messages[id] != t.failed[id] {
				v.changed = append(v.changed, id)
			}
		case before && outcome == bad:
			v.still++
			if o.messages[id] != t.failed[id] {
				v.changed = append(v.changed, id)
			}
		case outcome == bad:
			v.fresh = append(v.fresh, id)
		case before:
			v.fixed = append(v.fixed, id)
		}
		if outcome == bad {
			v.streaks[names[id]] = streak(o.past[id])
			o.messages[id] = t.failed[id]
		} else if !slices.Contains(lastTen(o.past[id]), bad) {
			delete(o.past, id)
		}
	}
	if o.runs > 0 {
		v.newPrints = slices.DeleteFunc(slices.Clone(t.prints), func(line string) bool { return slices.Contains(o.previous.prints, line) })
		v.recounted = countsOf(t) != countsOf(o.previous)
	}
	hasNews := flipped || v.recounted || len(v.fresh)+len(v.fixed)+len(v.notRun)+len(v.changed)+len(v.newPrints) > 0
	endsAsBefore := o.runs > 0 && t.exit == o.previous.exit && killed == o.killed
	v.unchanged = endsAsBefore && !hasNews
	o.runs++
	o.previous = t
	o.killed = killed
	return v
}

// counts are the numbers of tests and errors that a reader can take from a run.
type counts struct{ passed, skipped, failures, logged int }

func countsOf(t *transcript) counts {
	sum := counts{passed: len(t.passed), skipped: len(t.skipped), failures: len(t.order), logged: t.logged}
	for _, totals := range t.totals {
		sum.passed += totals.Passed
		sum.skipped += totals.Skipped
	}
	return sum
}

// matchUnscoped pairs a failure whose scope is not printed, in this run or the
// last, with the only missing failure of that name. It returns what the output
// calls each failure.
func (o *oracle) matchUnscoped(t *transcript) map[subject]subject {
	names := map[subject]subject{}
	for i, id := range t.order {
		var missing []subject
		for old := range o.past {
			isNamesake := old.name == id.name && !old.isError
			isMissing := o.failedLast(old) && !t.hasResult(old)
			mayShareScope := old.scope == "" || id.scope == "" && !t.reached[old.scope]
			if isNamesake && isMissing && mayShareScope {
				missing = append(missing, old)
			}
		}
		switch {
		case len(missing) != 1 || o.failedLast(id):
		case id.scope == "":
			t.order[i] = missing[0]
			t.failed[missing[0]] = t.failed[id]
			delete(t.failed, id)
		default:
			o.past[id] = o.past[missing[0]]
			o.messages[id] = o.messages[missing[0]]
			delete(o.past, missing[0])
		}
		names[t.order[i]] = id
	}
	return names
}

// outcomeOf says what became of a subject that the run does not show as failed.
func (o *oracle) outcomeOf(id subject, t *transcript, killed bool) outcome {
	past := o.past[id]
	switch {
	case id.isError && o.mayBeUnreached(id, t):
		return unknown
	case id.isError && !killed, t.passed[id]:
		return good
	case id.isError || t.skipped[id] || !t.ended[id.scope]:
		return unknown
	case past[len(past)-1] == good:
		return good
	}
	for _, scope := range []string{id.scope, ""} {
		before, had := o.previous.totals[scope]
		if now, has := t.totals[scope]; had && has {
			if now.Passed-before.Passed < o.lostFailures(scope, t) || now.Skipped > before.Skipped {
				return unknown
			}
			break
		}
	}
	return good
}

// mayBeUnreached reports whether the build says nothing of an error's module,
// and stopped in another that built last time and so may come before it.
func (o *oracle) mayBeUnreached(id subject, t *transcript) bool {
	stoppedElsewhere := false
	for module := range t.unbuilt {
		before, failedBefore := o.previous.unbuilt[module]
		if before == id {
			return false
		}
		stoppedElsewhere = stoppedElsewhere || !failedBefore
	}
	return stoppedElsewhere
}

// lostFailures is by how many the failed tests of a scope have become fewer.
func (o *oracle) lostFailures(scope string, t *transcript) (lost int) {
	count := func(ids []subject, each int) {
		for _, id := range ids {
			if !id.isError && (scope == "" || id.scope == scope) {
				lost += each
			}
		}
	}
	count(o.previous.order, 1)
	count(t.order, -1)
	return lost
}
