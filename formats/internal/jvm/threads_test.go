package jvm_test

import (
	"strings"
	"testing"

	"github.com/pith/pith"
)

const threads = `Full thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode, sharing):

"main" #1 prio=5 os_prio=0 waiting on condition
   java.lang.Thread.State: WAITING (parking)
	at jdk.internal.misc.Unsafe.park(java.base@17.0.15/Native Method)
	at shop.Cart.lock(Cart.java:31)
	at shop.CartChecks.total(CartChecks.java:8)
	at java.lang.reflect.Method.invoke(java.base@17.0.15/Method.java:569)
	at org.junit.runners.model.FrameworkMethod$1.runReflectiveCall(FrameworkMethod.java:59)

"server" #12 prio=5 os_prio=0 runnable
	at shop.TestServer.run(TestServer.java:20)

JNI global refs: 4, weak refs: 0
`

func TestAThreadDumpFailsTheRunningTestUnlessTheRunGoesOn(t *testing.T) {
	const started = scanning + "[INFO] --- surefire:3.2.5:test (default-test) @ shop ---\n[INFO] Running shop.CartChecks\n"
	downloads := strings.Repeat("[INFO] Downloading from central: a.jar\n", 200) // A short input comes back whole.
	reduce := func(input string) string {
		report, err := pith.Reduce(t.Context(), strings.NewReader(strings.Replace(input, scanning, scanning+downloads, 1)), pith.Options{NoStore: true})
		if err != nil {
			t.Fatal(err)
		}
		return report.Text
	}
	stopped := reduce(started + threads)
	for _, want := range []string{"1 failed", "- shop.CartChecks.total (did not finish)", "Cart.java:31", "CartChecks.java:8"} {
		if !strings.Contains(stopped, want) {
			t.Errorf("no %q in %s", want, stopped)
		}
	}
	passed := reduce(started + threads + "[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 9 s -- in shop.CartChecks\n" + success)
	if strings.Contains(passed, "did not finish") || !strings.Contains(passed, "1 passed") {
		t.Error(passed)
	}
}
