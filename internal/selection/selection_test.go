package selection

import "testing"

func TestTheLimitOfFailuresIsRead(t *testing.T) {
	for _, c := range []struct {
		format, line string
		want         int
	}{
		{"gotest", "go test -failfast ./...", 1},
		{"gotest", "go test -failfast=false -x ./...", 0},
		{"gotest-json", "cd a && GOFLAGS='-json -failfast' make test", 1},
		{"gotest", `bash -ec "go test --failfast | tee log"`, 1},
		{"pytest", "python -m pytest -qx", 1},
		{"pytest", "pytest -rx", 0},
		{"pytest", "bash -x test.sh", 0},
		{"pytest", "env PYTEST_ADDOPTS='--maxfail 3' tox", 3},
		{"unittest", "python -m unittest -f", 1},
		{"rspec", "rspec -f d", 0},
		{"rspec", "bundle exec rspec --fail-fast=2", 2},
		{"mocha", "npm test -- -b", 1},
		{"phpunit", "vendor/bin/phpunit --stop-on-failure", 1},
	} {
		if got := Read(nil, c.line, nil).For(c.format).MaxFailures; got != c.want {
			t.Errorf("%s stops after %d failures, want %d", c.line, got, c.want)
		}
	}
}

func TestOnlyAPlainMatchSelects(t *testing.T) {
	for _, c := range []struct {
		format, before, now, test string
		want                      bool
	}{
		{"gotest", "go test ./...", "go test -run Tax .", "TestTax/eur", true},
		{"gotest", "go test", "go test -run Total", "TestTax", false},
		{"gotest", "go test", "go test -run Tax/eur", "TestTax", false},
		{"gotest", "go test", "go test -run 'Tax/eur|Total'", "TestTax/Total", false},
		{"gotest", "go test", "go test -skip Tax", "TestTax", false},
		{"gotest", "go test", "go test -short", "TestTax", false},
		{"gotest", "go test -short", "go test -short", "TestTax", true},
		{"gotest", "go test -tags slow", "go test", "TestTax", false},
		{"pytest", "pytest", "python -m pytest -k 'tax or total'", "a/test_b.py::test_tax", true},
		{"pytest", "pytest", "pytest -k 'not tax'", "a/test_b.py::test_tax", false},
		{"pytest", "pytest", "pytest --tb short ./a/", "a/test_b.py::test_tax", true},
		{"pytest", "pytest", "pytest a/test_b.py::test_t", "a/test_b.py::test_tax", false},
		{"pytest", "pytest", "pytest --lf", "a/test_b.py::test_tax", false},
		{"unittest", "python -m unittest", "python -m unittest shop.Cart", "test_tax (shop.Cart)", true},
		{"cargo-test", "cargo test", "cargo test -q total", "cart::tax", false},
		{"cargo-test", "cargo test", "cargo +nightly test -p shop -- total tax --test-threads 1", "cart::tax", true},
		{"cargo-test", "cargo test", "cargo test tax -- --exact", "cart::tax", false},
		{"cargo-test", "cargo test", "cargo test cart::tax -- --exact", "cart::tax", true},
		{"cargo-test", "cargo test", "cargo nextest run total", "cart::tax", false},
		{"cargo-test", "cargo test", "cargo run seed && cargo nextest run -j 2 --test api", "cart::tax", true},
		{"jest", "jest", "npx jest -t 'cart adds'", "cart › adds tax", true},
		{"jest", "jest", "npm test -- -t total", "cart › adds tax", false},
	} {
		mark := Read(nil, c.before, nil).For(c.format).Mark
		if got := Read(nil, c.now, nil).For(c.format).Selects(c.test, mark); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`GOFLAGS=-run=$(x) sh -c "pytest -xk a <(b) ${c:-d}"`)
	f.Fuzz(func(t *testing.T, line string) {
		for format := range runners {
			asked := Read(nil, line, []string{"GOFLAGS=" + line}).For(format)
			if !asked.Selects("TestTax", asked.Mark) {
				t.Errorf("%q does not select what failed under it", line)
			}
		}
	})
}
