package git_test

import "testing"

func TestStatus(t *testing.T) {
	const long = "On branch main\nYour branch is ahead of 'origin/main' by 2 commits.\n  (use \"git push\" to publish your local commits)\n\n" +
		"Changes to be committed:\n\trenamed:    a.go -> b c.go\n\nUnmerged paths:\n\tdeleted by us:   error.go\n\nUntracked files:\n\t\"\\303\\274.txt\"\n\tmodified: x\n\n"
	check(t, []example{
		{name: "long", formats: "git-status", errors: 1, input: long, hides: []string{"git push"}, shows: []string{
			"1 unmerged, 1 staged, 2 untracked", "ahead of 'origin/main' by 2", "unmerged, deleted by us (1):\n  error.go", "b c.go (from a.go)", "ü.txt, modified: x",
		}},
		{name: "long, and then a failure", formats: "git-status logs", errors: 2, input: long + "\tat Main.run(Main.java:3)\nERROR: the tree is dirty\n", hides: []string{"3 untracked"}},
		{name: "columns", formats: "git-status", shows: []string{"5 untracked", "my notes.txt"},
			input: "On branch main\nUntracked files:\n\tMakefile     b.go         tmp/\n\ta.go         my notes.txt\n"},
		{name: "columns without padding", formats: "git-status", shows: []string{"3 untracked"}, input: "On branch main\nUntracked files:\n\ta.go b.go c.go\n"},
		{name: "spaces that line up", formats: "git-status", shows: []string{"2 untracked"}, input: "On branch main\nUntracked files:\n\tShot a.png\n\tShot b.png\n"},
		{name: "rebase", formats: "git-status", shows: []string{"pick 1234567 Fix", "1 staged"},
			input: "interactive rebase in progress; onto 89abcde\nLast command done (1 command done):\n   pick 1234567 Fix\nNo commands remaining.\n\nChanges to be committed:\n\tnew file:   a\n"},
		{name: "short", formats: "git-status", errors: 1, shows: []string{"## main...origin/main [ahead 1]", "1 unmerged, 2 staged, 2 not staged, 1 untracked, 1 ignored", "b c.go (from a.go)", "tmp/"},
			input: "## main...origin/main [ahead 1]\nMM x.go\nR  a.go -> \"b c.go\"\n D y.go\nAA z.go\n?? tmp/\n!! a.out\n"},
		{name: "porcelain v2", formats: "git-status", shows: []string{"b c.go (from a.go)", "not staged, modified (1):\n  x.go", "n o.txt"},
			input: "# branch.head main\n1 .M N... 100644 100644 100644 abc abc x.go\n2 R. N... 100644 100644 100644 abc abc R100 b c.go\ta.go\n? n o.txt\n"},
		{name: "short, and then a diff", formats: "git-status diff", input: " M a.go\n" + patch("a.go", oneChange)},
		{name: "a clean tree", formats: "logs", input: "On branch main\nnothing to commit, working tree clean\n"},
		{name: "a build's steps", formats: "logs", input: "CC src/a.o\nCC src/b.o\nAR lib/c.a\n"},
		{name: "Markdown", formats: "logs", input: "## Install\n\nA  word\nM  more words\n"},
	})
}
