package pith_test

import (
	"os/exec"
	"strings"
	"testing"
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
