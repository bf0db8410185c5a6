package agents

import (
	"strings"
	"testing"
)

func TestDeliberateReadsAreLeftAlone(t *testing.T) {
	for _, line := range []string{
		"cat build.log", "/bin/cat build.log", "sed -n 1,400p a.log", "head -c 9000 a.log", "LC_ALL=C grep -rn ERROR .", `"rg" x`, `\cat x`,
		"git diff", "git -C sub --no-pager log -p", "gh pr diff 3", "go doc -all net/http", "kubectl -n shop describe pod api", "go test --help",
		"pith expand 3e35712ad529", "pith run -- go test ./...", "~/go/bin/pith.exe reduce x", "go test ./... 2>&1 | pith",
		"go test ./... | tail -300", "go test ./... |& grep FAIL | tee out", "cd sub && cat a.log", "make; cat out.log", "make\ncat out.log",
		"(cd sub; cat a.log)", "{ cat a.log; } 2>&1", "for f in *.log; do cat $f; done", `echo "$(cat a.log)"`, "cat a.log 2>/dev/null", "cat a >&2",
		"sudo -u app tail -n 500 app.log", "timeout 5 cat a", "time cat a", "find . -name '*.log' -exec cat {} +", "ls | xargs -n1 cat",
		`bash -lc 'cd x && cat a.log'`, `ssh box "tail -n 900 app.log"`, "docker exec api cat app.log", "env A=b git diff", "Get-Content a.log",
		"go help build", "make -h", "go test -list .", "uv run cat out.txt",
		"", "cat 'open", "echo " + strings.Repeat("$(", maxCommand),
	} {
		if _, err := readCommandLine(line); err == nil {
			t.Errorf("%.80q is not left alone", line)
		}
	}
}

func TestOtherCommandLines(t *testing.T) {
	for text, want := range map[string]commandLine{
		"go test ./...":                              {builds: true},
		"cd cat && CI=1 npm run test:unit 2>&1":      {builds: true},
		"go test -run 'cat|grep' ./head":             {builds: true},
		"go test $(go list ./... | grep -v mock)":    {builds: true},
		"./scripts/run-tests.sh":                     {builds: true},
		"git stash && make":                          {builds: true},
		"kubectl logs deploy/api":                    {builds: true},
		"timeout 60 bash -c 'cargo build --release'": {builds: true},
		"make 2>&1 | tee build.log":                  {builds: true, hidesFailure: true},
		"make || true":                               {builds: true, hidesFailure: true},
		"make; echo done":                            {builds: true, hidesFailure: true},
		"sh -c 'make; true'":                         {builds: true, hidesFailure: true},
		"cat > a_test.go <<EOF\ncat\nEOF\ngo vet":    {builds: true, hidesFailure: true},
		"cat cases.txt | ./solver":                   {hidesFailure: true},
		"cd test && python tests/dump.py":            {},
		"gh run view 12 --log":                       {},
		"psql test -c 'select 1'":                    {},
		"$RUNNER":                                    {},
	} {
		if got, err := readCommandLine(text); err != nil || got != want {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}
