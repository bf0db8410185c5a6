package group

import (
	"cmp"
	"slices"

	"github.com/pith/pith/pipeline"
	"github.com/pith/pith/stages/internal/steps"
	"github.com/pith/pith/stages/internal/templates"
)

// MaxTemplated is how many groups are tried for merging, the largest first.
// The others are tried only if most of these merge.
const MaxTemplated = 2000

func (g *group) isLogEntry() bool { return !g.Bulk && g.Role == pipeline.Entry && !g.Claimed() }

// mergeTemplates merges each cluster of log entries into its first group.
func mergeTemplates(groups []*group, job *steps.Job) {
	entries := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return !g.isLogEntry() || g.mergedInto != nil || g.isUnseen(job)
	})
	tried := mostImportant(entries)
	clusters := templates.Find(exported(tried))
	merged := 0
	for _, cluster := range clusters {
		merged += len(cluster.Members) - 1
	}
	if len(tried) < len(entries) && 2*merged > len(tried) {
		tried = entries
		clusters = templates.Find(exported(tried))
	}
	mergeClusters(tried, clusters)
}

func mostImportant(entries []*group) []*group {
	if len(entries) <= MaxTemplated {
		return entries
	}
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b *group) int { return cmp.Or(cmp.Compare(b.Level, a.Level), b.Count-a.Count) })
	entries = entries[:MaxTemplated]
	slices.SortStableFunc(entries, byStart)
	return entries
}

// mergeDiagnostics merges the diagnostics that one change has caused.
func mergeDiagnostics(groups []*group) {
	diagnostics := slices.DeleteFunc(slices.Clone(groups), func(g *group) bool {
		return g.Role != pipeline.Diagnostic || len(g.Files) == 0
	})
	mergeClusters(diagnostics, templates.FindDiagnostics(exported(diagnostics)))
}

func exported(groups []*group) []*pipeline.Group {
	plain := make([]*pipeline.Group, len(groups))
	for i, group := range groups {
		plain[i] = &group.Group
	}
	return plain
}

func mergeClusters(groups []*group, clusters []templates.Cluster) {
	for _, cluster := range clusters {
		first := groups[cluster.Members[0]]
		if first.variety != nil {
			first.variety.keepCodes()
		}
		for _, at := range cluster.Members[1:] {
			first.merge(groups[at])
		}
		if !first.isMixed {
			first.Variety = cluster.Variety
		}
	}
}

// merge leaves Places as they are, since those are where the group's own text applies.
func (g *group) merge(other *group) {
	if g.variety != nil {
		g.variety.addCodes(other.variety)
	}
	for _, file := range other.Files {
		g.addFile(file)
	}
	for _, input := range other.Inputs {
		g.addInput(input)
	}
	g.Identities = append(g.Identities, other.Identities...)
	g.MoreIdentities = g.MoreIdentities || other.MoreIdentities
	g.isMixed = g.isMixed || other.isMixed
	g.Fingerprint ^= other.Fingerprint
	g.absorb(other)
}

func (g *group) addFile(file *pipeline.File) {
	if known := g.files[file.First.File]; known != nil {
		known.Count += file.Count
		return
	}
	if g.files == nil {
		g.files = map[string]*pipeline.File{}
	}
	g.files[file.First.File] = file
	g.Files = append(g.Files, file)
}
