package pith_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/pith/pith"
	"github.com/pith/pith/internal/store"
)

func TestOnlyTheDoorsLinkAWS(t *testing.T) {
	for pkg, want := range map[string]bool{".": false, "./formats/formattest": false, "./cli": true, "./server": true, "./mcp": true} {
		dependencies, err := exec.Command("go", "list", "-deps", pkg).Output()
		if err != nil {
			t.Fatalf("go list %s: %v", pkg, err)
		}
		if got := strings.Contains(string(dependencies), "github.com/aws/"); got != want {
			t.Errorf("%s links an AWS package: %t, want %t", pkg, got, want)
		}
	}
}

func TestAProgramWithoutS3IsToldWhichLineToAdd(t *testing.T) {
	linked := store.NewBucket
	store.NewBucket = nil
	t.Cleanup(func() { store.NewBucket = linked })
	t.Setenv("PITH_STORE", "s3://team/pith")

	_, err := pith.Reduce(t.Context(), strings.NewReader("ok\n"), pith.Options{})
	if err == nil || !strings.Contains(err.Error(), `import _ "github.com/pith/pith/sinks/s3store"`) {
		t.Errorf("with a store: %v", err)
	}
	if _, err := pith.Reduce(t.Context(), strings.NewReader("ok\n"), pith.Options{NoStore: true}); err != nil {
		t.Errorf("with no use for a store: %v", err)
	}
}
