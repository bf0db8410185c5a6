//go:build unix

package mcp

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestPeekSeesARunDuringAndAfterItsCancelledCall(t *testing.T) {
	a := connect(t, Config{})
	a.wantError("no command to peek at", "peek", "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() { _, _ = a.CallTool(ctx, params("run", `"command": ["sh", "-c", "seq 41 43; exec sleep 600"]`)) }()
	awaitPeek := func(part string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if blocks, _ := a.try(params("peek", `"key": "seq"`)); strings.Contains(blocks[0], part) {
				return
			}
		}
		t.Fatalf("no peek says %q", part)
	}
	awaitPeek("41\n42\n43\n")
	cancel()
	awaitPeek("before its report; nothing new")
}
