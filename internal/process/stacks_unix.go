//go:build unix

package process

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/pith/pith/formats/scan"
)

const (
	// relayTime is how long a build tool gets to pass on what a test has printed.
	relayTime = 500 * time.Millisecond
	// pollInterval paces the looks at whether a test has finished printing.
	pollInterval = 50 * time.Millisecond
)

// scriptRunners start their next command when one ends.
var scriptRunners = []string{"sh", "bash", "dash", "ash", "ksh", "zsh", "fish", "make", "gmake"}

// askForStacks has the Go tests and JVMs of a command in dir print their
// stacks, and returns when they have or ctx is done.
func (t *tree) askForStacks(ctx context.Context, dir string, output io.Writer) {
	all := listProcesses()
	own := members(all, t.pid)
	for _, jvm := range testJVMs(all, own, dir) {
		printThreads(ctx, jvm, output)
	}
	tests := filter(own, isGoTest)
	if len(tests) == 0 || ctx.Err() != nil {
		return
	}
	for _, test := range tests {
		suspendScripts(own, test)
	}
	for _, test := range tests {
		test.quit()
	}
	for ctx.Err() == nil && anyRunning(tests) {
		sleep(ctx, pollInterval)
	}
	sleep(ctx, relayTime)
}

func isGoTest(p processInfo) bool {
	startsWithTestFlag := len(p.args) > 1 && strings.HasPrefix(p.args[1], "-test.")
	return strings.HasSuffix(p.name(), ".test") || startsWithTestFlag
}

func isJVM(p processInfo) bool { return p.name() == "java" }

func (p processInfo) mentions(parts ...string) bool {
	return scan.Contains(strings.Join(p.args, " "), parts...)
}

// testJVMs returns the JVMs that Maven or Gradle started for tests, or else all
// of the command's. Gradle's belong to a daemon, which may be older than the command.
func testJVMs(all, own []processInfo, dir string) []processInfo {
	jvms := filter(own, isJVM)
	forks := filter(jvms, func(p processInfo) bool { return p.mentions("surefirebooter", "ForkedBooter") })
	if slices.ContainsFunc(jvms, func(p processInfo) bool { return p.mentions("-Dorg.gradle.appname=") }) {
		project, _ := filepath.Abs(dir)
		forks = append(forks, filter(all, func(p processInfo) bool {
			isOurs := p.mentions("="+project+"/") || contains(jvms, p)
			return isJVM(p) && p.mentions("Gradle Test Executor") && isOurs
		})...)
	}
	if len(forks) > 0 {
		return forks
	}
	return jvms
}

// printThreads uses the JDK's jcmd, because a build tool may divert what its
// JVMs print. A runtime without jcmd prints its threads itself on SIGQUIT.
func printThreads(ctx context.Context, jvm processInfo, output io.Writer) {
	jcmd := filepath.Join(filepath.Dir(jvm.executable()), "jcmd")
	threads, err := exec.CommandContext(ctx, jcmd, strconv.Itoa(jvm.pid), "Thread.print").Output()
	start := bytes.Index(threads, []byte("Full thread dump "))
	if err == nil && start >= 0 {
		_, _ = fmt.Fprintf(output, "\n%s", threads[start:]) // The command may be in the middle of a line.
	} else if ctx.Err() == nil {
		_ = syscall.Kill(jvm.pid, syscall.SIGQUIT)
		sleep(ctx, relayTime)
	}
}

// suspendScripts keeps the scripts around a Go test, which dies of being asked,
// from going on to their next command. Stopping the tree resumes them.
func suspendScripts(own []processInfo, child processInfo) {
	for _, parent := range own {
		if parent.pid != child.parent {
			continue
		}
		if slices.Contains(scriptRunners, parent.name()) {
			_ = syscall.Kill(parent.pid, syscall.SIGSTOP)
		}
		suspendScripts(own, parent)
	}
}

func anyRunning(tests []processInfo) bool {
	return slices.ContainsFunc(listProcesses(), func(p processInfo) bool { return contains(tests, p) && isGoTest(p) })
}

func contains(list []processInfo, wanted processInfo) bool {
	return slices.ContainsFunc(list, func(p processInfo) bool { return p.pid == wanted.pid })
}

func filter(list []processInfo, keep func(processInfo) bool) []processInfo {
	return slices.DeleteFunc(slices.Clone(list), func(p processInfo) bool { return !keep(p) })
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}
