package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pith/pith/internal/sim/inputs"
)

// BenchmarkHook starts pith for a hook call on 100 kB and for a reduction of the
// same output, in turns. The ratios are to stay below 1.2.
func BenchmarkHook(b *testing.B) {
	all := inputs.All()
	output := all[slices.IndexFunc(all, func(in inputs.Input) bool { return in.Name == "gotest" })].Bytes(100_000, 1)
	payload := fmt.Appendf(nil, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"go test -v ./..."},"tool_response":{"stdout":%s}}`,
		gjson.AppendJSONString(nil, string(output)))
	store := b.TempDir()
	var wall, cpu [2]time.Duration
	for b.Loop() {
		for i, args := range [][]string{{"hook", "claude"}, {"reduce"}} {
			cmd := exec.Command("pith", append(args, "-store", store)...)
			cmd.Stdin = bytes.NewReader([][]byte{payload, output}[i])
			start := time.Now()
			if text, err := cmd.Output(); err != nil || !bytes.Contains(text, []byte("[pith]")) {
				b.Fatalf("%s: %s, %v", args[0], text, err)
			}
			wall[i] += time.Since(start)
			cpu[i] += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
	}
	b.ReportMetric(float64(wall[0])/float64(b.N), "ns/op")
	b.ReportMetric(float64(wall[0])/float64(wall[1]), "wall/reduce")
	b.ReportMetric(float64(cpu[0])/float64(cpu[1]), "cpu/reduce")
}
