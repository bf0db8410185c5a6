package logs_test

import (
	"testing"

	"github.com/pith/pith/formats/logs"
	"github.com/pith/pith/pipeline"
)

func TestLevel(t *testing.T) {
	for want, lines := range map[pipeline.Level][]string{
		pipeline.Error: {
			"2026-05-04 10:00:00 [main] ERROR shop.Cart - no stock", "CRITICAL:root:disk full", "May 4 10:00:00 db postgres[7]: FATAL:  no role",
			`time=10:00 level=error msg="no stock"`, `msg="INFO was lost" level=ERROR`, `{"msg":"x","level":"error"}`, `{"level":50,"msg":"x"}`,
			`{"severity": "CRITICAL"}`, `{"msg":"x","error":"refused"}`, "[Mon May 04 2026] [core:error] denied", "[Error] no stock",
			"E0504 10:00:00.000000 7 cart.go:9] no stock", "cart.c:3:1: error: expected ';'", "error[E0308]: mismatched types",
			"cart.ts(3,1): error TS2322: no", "cart.h:1:10: fatal error: no file", "fatal: not a git repository", "panic: nil map",
			"2026-05-04T10:00:00.000Z\terror\tcart\tno stock", "10:00:00 http-7 ERROR no stock", "ERRO[0003] no stock", "npm ERR! code 1",
			"KeyError: 'jpy'", "java.io.IOException", `Exception in thread "main" x`, "Error response from daemon: gone", "E: Unable to locate package",
			"##[error]no stock", "::error file=a::no stock", "thread 'main' panicked at 'x', a.rs:1", "fail: Shop.Cart[0]",
			"Jan  2 10:00:00 db shop ERROR no stock", `Jan  2 10:00:00 db shop[7]: {"level":"error","msg":"x"}`, "[10:00:00: ERROR/Worker-1] x", `msg="an INFO thing" level=error`,
			"4711 | ERROR | no stock", "curl: (7) Failed to connect", "make: *** No rule to make target 'x'.  Stop.", "Makefile:3: *** missing separator.  Stop.",
		},
		pipeline.Warn: {
			"WARN slow", "10:00 WARNING slow", "level=warn x", "W0504 10:00:00.0 1 a.go:1] slow", "a.c:1:1: warning: unused",
			"a.py:3: DeprecationWarning: old", "[warn] slow", "npm warn deprecated x", `{"level":40}`,
		},
		pipeline.Info: {
			"INFO 3 ERROR lines skipped", `level=info msg="ERROR budget is fine"`, `msg="x ERROR y" level=info`,
			`{"level":"info","error":"handled"}`, `{"msg":"x","error":null}`, "✓ shows ERROR on failure", "I0504 10:00:00.0 1 a.go:1] error: x",
		},
		pipeline.Unrated: {
			"", "plain words", "got expected error: out of stock", "gcc -DERROR -Werror x.c", "ERROR_CODE=3", "reading logs/ERROR.txt",
			"it shows the word ERROR in red", "3 passed, 0 FAILED", "ERROR: 0", "TERROR", "errors: none",
			`> 8 |   log("a", ERROR, x)`, "12 │ error: null,", "  7| levels[error]",
		},
	} {
		for _, line := range lines {
			if got := logs.Level(line); got != want {
				t.Errorf("Level(%q) = %q, want %q", line, got, want)
			}
		}
	}
}

func TestIsWrapUp(t *testing.T) {
	for line, want := range map[string]bool{
		"make: *** [Makefile:5: lint] Error 1":             true,
		"make[2]: *** [all] Error 2":                       true,
		"##[error]Process completed with exit code 1.":     true,
		`The command "mvn test" exited with 1.`:            true,
		"exit status 2":                                    true,
		`The command "mvn test" exited with 0.`:            false,
		"make: *** No rule to make target 'x'.  Stop.":     false,
		"##[error]The file could not be found in the tree": false,
	} {
		if got := logs.IsWrapUp(line); got != want {
			t.Errorf("IsWrapUp(%q) = %v", line, got)
		}
	}
}
