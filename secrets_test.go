package pith_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/pith/pith"
)

const maskingNote = "[pith] secrets are masked as ***\n"

func TestMarksTellSecretsApart(t *testing.T) {
	const input = "-DB_PASS=hunter22\n+DB_PASS=hunter23\n OLD_PASS=hunter22\n"
	for input, want := range map[string]string{
		input:                   "-DB_PASS=***#1\n+DB_PASS=***#2\n OLD_PASS=***#1\n" + maskingNote,
		"DB_PASS=hunter22":      "DB_PASS=***\n" + maskingNote,
		"DB_PASS=*** from CI\n": "DB_PASS=*** from CI\n",
	} {
		report, err := pith.Reduce(t.Context(), strings.NewReader(input), pith.Options{NoStore: true})
		if err != nil || report.Text != want {
			t.Errorf("got %+v and %v, want %q", report, err, want)
		}
	}
}

func TestRunMasksItsEnvironmentAndARerunIsNoChange(t *testing.T) {
	const token = "k3Vd90aQmZr71Lx"
	t.Setenv("SHOP_DEPLOY_TOKEN", token)
	options := pith.Options{Store: t.TempDir(), Title: "deploy " + token, View: pith.ViewMarkdown}
	command := pith.Command{Script: "echo ERROR cannot sign in with " + token + "&& exit 1", Dir: t.TempDir()}
	for _, isRerun := range []bool{false, true} {
		report, err := pith.Run(t.Context(), command, options)
		if err != nil {
			t.Fatal(err)
		}
		again, err := options.Render(report)
		if err != nil || again != report.Text || report.Changes.Unchanged != isRerun {
			t.Errorf("got %q, then %q and %v", report.Text, again, err)
		}
		document, err := json.Marshal(report.Document())
		if err != nil || strings.Contains(string(document), token) || !strings.Contains(string(document), "sign in with ***") {
			t.Errorf("got %s and %v", document, err)
		}
	}
}
