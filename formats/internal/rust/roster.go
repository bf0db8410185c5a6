package rust

import (
	"github.com/pith/pith/formats"
	"github.com/pith/pith/pipeline"
)

// maxHeld is how many tests wait for their output or their result.
const maxHeld = 20_000

// A test is one that has failed, or has been heard of and may yet.
type test struct {
	*pipeline.Record
	transcript
}

func newTest(scope, name string) *test {
	t := &test{Record: pipeline.NewRecord(pipeline.Test, pipeline.Unrated, name)}
	t.Scope = pipeline.Copy(scope)
	return t
}

func (t *test) read(line *pipeline.Line, text string) {
	t.Cover(line)
	t.add(text, line.Number)
}

type testKey struct{ scope, name string }

// A roster holds tests until their run ends, since a failure's output comes after its result.
type roster struct {
	out   *formats.Output
	tests map[testKey]*test
	// order may also hold tests that have since passed.
	order []*test
}

// find returns the test with a name, and adds it if need be. Past maxHeld, it
// returns one that is not held: the runner's totals still count it.
func (r *roster) find(scope, name string) *test {
	if found := r.tests[testKey{scope, name}]; found != nil {
		return found
	}
	added := newTest(scope, name)
	if len(r.tests) >= maxHeld {
		return added
	}
	if r.tests == nil {
		r.tests = map[testKey]*test{}
	}
	if len(r.order) > 2*len(r.tests) {
		r.order = r.held()
	}
	r.tests[testKey{added.Scope, added.Text}] = added
	r.order = append(r.order, added)
	return added
}

func (r *roster) held() (tests []*test) {
	for _, t := range r.order {
		if r.tests[testKey{t.Scope, t.Text}] == t {
			tests = append(tests, t)
		}
	}
	return tests
}

// result notes how a test ended. It returns the test if it failed.
func (r *roster) result(scope, name string, level pipeline.Level, line *pipeline.Line) *test {
	if level == pipeline.Fail {
		failed := r.find(scope, name)
		failed.Level = level
		failed.Cover(line)
		failed.Announce(line)
		return failed
	}
	if known := r.tests[testKey{scope, name}]; known != nil {
		delete(r.tests, testKey{scope, name})
		known.Level = level
		known.Cover(line)
		r.out.Emit(known.Record)
	} else {
		r.out.EmitTest(line, level, scope, name)
	}
	return nil
}

// release emits the failures. If the run is whole, a panic that failed no test
// is reported at the level stray; if it is not, that test never finished.
func (r *roster) release(whole bool, stray pipeline.Level) {
	for _, t := range r.held() {
		t.moveTo(&t.Detail)
		switch {
		case t.Level == pipeline.Fail:
		case whole:
			t.Role = pipeline.Entry
			t.Level = stray
			t.Text = "thread '" + t.Text + "' panicked"
		default:
			t.Level = pipeline.Fail
			t.Note = formats.DidNotFinish
		}
		if t.Role == pipeline.Test || len(t.Detail.Quotes) > 0 {
			r.out.Emit(t.Record)
		}
	}
	r.tests = nil
	r.order = nil
}
