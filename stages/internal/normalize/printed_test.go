package normalize

import "testing"

func TestAPrintedLineKeepsItsValuesButNotWhatEachRunDraws(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"done in 145.888µs", "done in 5.067819ms", true},
		{"process 4711 started", "process 52 started", true},
		{"PID: 4711", "PID: 52", true},
		{"[4711] ready", "[52] ready", true},
		{"worker[4711]: ready", "worker[52]: ready", true},
		{"(node:4711) Warning: old", "(node:52) Warning: old", true},
		{"Seed:        -1204", "Seed:        88", true},
		{`{"port":40001}`, `{"port":51234}`, true},
		{"wrote /tmp/tmpabcdwxyz twice", "wrote /tmp/tmpq_rstuvw twice", true},
		{"wrote /tmp/a 2 times", "wrote /tmp/a 3 times", false},
		{"got [41]", "got [42]", false},
		{"imports: 41", "imports: 42", false},
		{"node 41", "node 42", false},
	} {
		a, b := string(AppendPrinted(nil, c.a)), string(AppendPrinted(nil, c.b))
		if (a == b) != c.same {
			t.Errorf("%q and %q became %q and %q", c.a, c.b, a, b)
		}
	}
}
