package shell

import (
	"strings"
	"testing"

	"github.com/pith/pith/internal/pattern"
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
		"", "cat 'open", "echo " + strings.Repeat("$(", maxScript),
	} {
		if _, err := Read(line); err == nil {
			t.Errorf("%.80q is not left alone", line)
		}
	}
}

func TestOtherCommandLines(t *testing.T) {
	for text, want := range map[string]struct{ builds, hidesFailure bool }{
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
		if got, err := Read(text); err != nil || (got.builds || got.showsLog) != want.builds || got.HidesFailure != want.hidesFailure {
			t.Errorf("%q: got %+v, %v; want %+v", text, got, err, want)
		}
	}
}

func TestLinesThatAreReduced(t *testing.T) {
	for _, line := range []string{
		"go test ./...", "go test -run TestServer ./server/...", "cd api && CI=1 go vet ./... && go test ./... 2>&1", "go test ./... | tee out.log",
		"pytest -x tests/test_server.py", "python3.12 -m pytest -k watch", "python -m unittest", "uv run pytest", ".venv/bin/mypy src", "python manage.py test",
		"source .venv/bin/activate && ruff check .", "npm test", "npm test -- --watchAll=false", "npm run build:dev", "npx jest cart", "npx tsc --noEmit",
		"npx playwright test", "pnpm vitest run", "yarn eslint src", "node --test", "npm i", "npm ci", "npm install --save-dev dev-server",
		"pip install -r requirements.txt", "python -m pip install requests", "sudo apt-get install -y zsh", "cargo test server", "cargo nextest run",
		"cargo clippy --all-targets", "make", "make -j8 all", "make -C server check", "./gradlew :app:test --tests CartTest", "mvn -q verify", "bundle exec rspec",
		"vendor/bin/phpunit", "gcc -Wall -o a a.c", "dotnet test", "docker build -t shop .", "./scripts/run-tests.sh", "bash scripts/test.sh", "golangci-lint run",
		"timeout 600 bash -c 'cargo build --release'", "git stash && make; git stash pop", `make; echo "status=$?"`, "export A=1; set -e; make", "./gen > a.go && go build",
		"for d in a b; do (cd $d && go test); done", "go test $(go list ./...)",
	} {
		if _, err := ReadBuild(line); err != nil {
			t.Errorf("%q: %v", line, err)
		}
	}
}

func TestLinesThatPassThrough(t *testing.T) {
	for _, line := range []string{
		"echo test", "cd build", "git commit -m 'fix the test'", "git stash list && make", "./app", "$RUNNER", "go test ./... | tail", "go test ./... > out.log 2>&1",
		"out=$(go test ./...)", "go test -json ./... | ./tally", "go build && ./app", "go build && curl localhost", "docker logs api", "go run ./cmd/check", "cargo run --bin check",
		"npm run dev", "npm start", "npm run build && npm start", "npm run test:watch", "npx jest --watch", "npm test -- --watchAll=true", "tsc -w", "npx vitest watch",
		"make run", "make dev-server", "make menuconfig", "./gradlew bootRun", "./gradlew test -t", "mvn spring-boot:run", "dotnet watch test", "cargo watch -x test",
		"sbt ~test", "webpack serve", "npx playwright test --ui", "pytest --pdb", "watch make", "while true; do make; done", "make &", "docker compose up test",
		"docker run -it shop npm test", "./test-server", "apt-get install zsh", "python3 -m http.server", "npx -y some-mcp-server", "ruff server",
		`make; echo "$OUT"`, `make; printf '%5.1f\n' 2`,
		"gcc --version", "gcc -E a.c", "make -n", "golangci-lint version", "tsc --showConfig", "mvn dependency:tree", "pytest --collect-only",
	} {
		if _, err := ReadBuild(line); err == nil {
			t.Errorf("%q would be reduced", line)
		}
	}
}

func TestEchoesAreKept(t *testing.T) {
	line, _ := Read(`make; echo "status (make)=$?" $USER; echo; echo $x; echo done > f; printf '\n== %s\nrc=%d\n' a.b $?`)
	if got, want := strings.Join(line.Echoes, "\n"), `status \(make\)=\d+ .*`+"\n== a\\.b\nrc=\\d+"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzReadBuild(f *testing.F) {
	f.Add(`cd a && sudo python -m pytest "$x" | tee b; echo ${PIPESTATUS[0]}`)
	f.Fuzz(func(t *testing.T, text string) {
		line, _ := ReadBuild(text)
		for _, echo := range line.Echoes {
			if _, err := pattern.Compile(echo); err != nil {
				t.Error(err)
			}
		}
	})
}
