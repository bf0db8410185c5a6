package sinks

import (
	"maps"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

const (
	shortRoot = pipeline.Ellipsis + "/"
	// minSavings is what shortening must save to be worth the line that explains it.
	minSavings = 240
)

// sourceFolders are within a project, so a path is more use with them left in.
var sourceFolders = []string{"src", "lib", "test", "tests", "spec", "app", "packages", "internal", "node_modules", "target", "dist"}

// shortenPaths writes the directory that the lines of a page repeat most as
// "…/", until the budget allows for more. It returns the line that says so.
func shortenPaths(root *pipeline.Node, budget int) string {
	var nodes []*pipeline.Node
	walk(root, func(node *pipeline.Node) { nodes = append(nodes, node) })
	slices.SortStableFunc(nodes, func(a, b *pipeline.Node) int { return a.Rank - b.Rank })
	// Only the lines that are likely to be shown have a say, and only if
	// strong evidence would be left out.
	savings, size := map[string]int{}, 0
	for _, node := range nodes {
		size += len(node.Text)
		if size > budget || node.Rank >= rankLastLines {
			break
		}
		for _, directory := range directoriesIn(node.Text) {
			savings[directory] += len(directory) - len(shortRoot)
		}
	}
	best := ""
	for _, directory := range slices.Sorted(maps.Keys(savings)) {
		if savings[directory] >= max(savings[best], minSavings) {
			best = directory
		}
	}
	if best == "" || size <= budget {
		return ""
	}
	for _, node := range nodes {
		if short := strings.ReplaceAll(node.Text, best, shortRoot); short != node.Text {
			if node.Longer == "" {
				node.Longer = node.Text
				node.LongerRank = max(node.Rank+1, rankLonger)
			}
			node.Text = short
		}
	}
	return shortRoot + " is " + best
}

func walk(node *pipeline.Node, visit func(*pipeline.Node)) {
	visit(node)
	for _, child := range node.Children {
		walk(child, visit)
	}
}

// directoriesIn returns each directory that the absolute paths in text go through.
func directoriesIn(text string) (directories []string) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\"'()[]=", r) }) {
		if word[0] != '/' && !scan.HasPrefix(word[1:], `:\`, ":/") {
			continue
		}
		for end := 1; end < len(word); end++ {
			if word[end] == '/' || word[end] == '\\' {
				directories = append(directories, word[:end+1])
				if name, _, _ := strings.Cut(strings.ReplaceAll(word[end+1:], `\`, "/"), "/"); slices.Contains(sourceFolders, name) && len(directories) > 1 {
					break
				}
			}
		}
	}
	return directories
}
