package declared

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/testrun"
)

// maxKeyParts bounds the work for a key with very many separators. Steps do not nest this deep.
const maxKeyParts = 16

func (p *parser) explain() {
	failed := p.tests().Explain(p.line, p.testID())
	p.describe(failed)
	if p.StepSeparator == "" || len(p.stepAccounts) >= testrun.MaxHeld*maxKeyParts {
		return
	}
	if p.stepAccounts == nil {
		p.stepAccounts = map[string]*testrun.Test{}
	}
	key := failed.MatchKey()
	for range min(strings.Count(key, p.StepSeparator), maxKeyParts) {
		key, _, _ = scan.CutLast(key, p.StepSeparator)
		p.stepAccounts[key] = failed
	}
}

// recap also gives a failure the account that was headed with one of its steps.
func (p *parser) recap() {
	failed := p.tests().Recap(p.line, p.testID())
	account := p.stepAccounts[failed.MatchKey()]
	delete(p.stepAccounts, failed.MatchKey())
	if account != nil && !failed.Explained() && !account.Recapped() {
		failed.Absorb(account)
	}
	p.describe(failed)
}
