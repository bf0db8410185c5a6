package group

import "github.com/pith/pith/pipeline"

// A round is what one compilation of a watch mode has added, in case it is withdrawn.
type round struct {
	stretch *pipeline.Stretch
	groups  []*group
	tests   pipeline.TestCounts
	// bulks hold its tests that did not fail, by level.
	bulks [pipeline.Fail]*group
	// shares counts its records in the groups that an earlier run has made.
	shares map[*group]int
}

func (r *round) noteShare(home *group, count int) {
	if home.round == r {
		return
	}
	if r.shares == nil {
		r.shares = map[*group]int{}
	}
	r.shares[home] += count
}

func isRound(stretch *pipeline.Stretch) bool { return stretch != nil && stretch.Round > 0 }

func (g *Grouper) roundOf(stretch *pipeline.Stretch) *round {
	if !isRound(stretch) {
		return nil
	}
	if g.lastRound == nil || g.lastRound.stretch != stretch {
		if g.rounds[stretch] == nil {
			g.rounds[stretch] = &round{stretch: stretch}
		}
		g.lastRound = g.rounds[stretch]
	}
	return g.lastRound
}

// bulkOfTest returns the group for a test that did not fail.
func (g *Grouper) bulkOfTest(record *pipeline.Record) *group {
	round := g.roundOf(record.Stretch)
	if round == nil {
		return g.bulkOf(record.Level)
	}
	if round.bulks[record.Level] == nil {
		if len(g.roundBulks) >= MaxKinds {
			return g.bulkOf(record.Level)
		}
		bulk := g.newGroup(record.Level, pipeline.Entry)
		bulk.Bulk = true
		round.bulks[record.Level] = bulk
		g.roundBulks = append(g.roundBulks, bulk)
	}
	return round.bulks[record.Level]
}

// doubt notes a round for DecideRounds. No later record joins its groups, since it would go with them.
func (g *Grouper) doubt(stretch *pipeline.Stretch) {
	round := g.rounds[stretch]
	if round == nil || len(g.doubted) >= MaxKinds {
		return
	}
	g.doubted = append(g.doubted, stretch)
	for _, doubted := range round.groups {
		delete(g.byKey, doubted.key)
	}
}

// DecideRounds withdraws the doubted rounds if the summary's Exit says that the command did not end by itself.
func (g *Grouper) DecideRounds() {
	if exit := g.summary.Exit; exit == nil || exit.Reason == "" {
		return
	}
	for _, stretch := range g.doubted {
		g.withdraw(stretch)
	}
}

// withdraw turns a round's records into information, and forgets its results.
func (g *Grouper) withdraw(stretch *pipeline.Stretch) {
	g.Restart = max(g.Restart, stretch.Next)
	g.tests.withdraw(stretch)
	round := g.rounds[stretch]
	if round == nil {
		return
	}
	delete(g.rounds, stretch)
	g.lastRound = nil
	tests := round.tests
	g.summary.Counts.Add(pipeline.TestCounts{Passed: -tests.Passed, Failed: -tests.Failed, Skipped: -tests.Skipped})
	for shared, count := range round.shares {
		shared.Count -= count
	}
	information := g.bulkOf(pipeline.Info)
	for _, withdrawn := range round.groups {
		g.levels[withdrawn.Level].kinds--
		delete(g.byKey, withdrawn.key)
		g.moveInto(information, withdrawn)
	}
	for _, withdrawn := range round.bulks {
		if withdrawn != nil {
			g.moveInto(information, withdrawn)
		}
	}
}

// keepRounds counts the tests of the rounds that stand with all the others.
func (g *Grouper) keepRounds() {
	for _, kept := range g.roundBulks {
		level := &g.levels[kept.Level]
		switch {
		case kept.mergedInto != nil:
		case level.bulk == nil:
			level.bulk = kept
		default:
			g.moveInto(level.bulk, kept)
		}
	}
}

func (g *Grouper) moveInto(bulk, moved *group) {
	bulk.absorb(moved)
	g.slots[moved.slot] = bulk
}
