package sinks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// fewPlaces are listed with their lines. More are listed as files with counts.
const fewPlaces = 6

// isWidespread reports whether a group is better told by its files than by its places.
func isWidespread(group *pipeline.Group) bool {
	if group.Role == pipeline.Test || len(group.Files) == 0 {
		return false
	}
	isMerged := len(group.Places) < min(group.Count, fewPlaces)
	return isMerged || len(group.Files) > 1 && group.Count > fewPlaces
}

// fileLines writes "in 3 files under src/: a.ts x2, api/{b.ts:7, c.ts x4}", in as
// many lines as it takes and the budget could hold.
func (l *layout) fileLines(group *pipeline.Group) []string {
	root := sharedDirectory(group.Files, directoryOf)
	text := "in " + words.Count(len(group.Files), "file")
	if root != "" {
		text += " under " + pipeline.Clip(root, l.lineWidth())
	}
	text += ": "
	var lines []string
	files := byDirectory(group.Files)
	for size := 0; len(files) > 0 && size < l.budget; {
		run := l.nextRun(files, root, len(text))
		text += l.listRun(files[:run], root)
		files = files[run:]
		if len(files) > 0 {
			text += ", "
		}
		if len(files) == 0 || !l.fitsWhole(files, root, len(text)) {
			lines = append(lines, strings.TrimSpace(text))
			size += len(text)
			text = ""
		}
	}
	return lines
}

// fitsWhole reports whether the rest of a line holds all files of the first one's directory.
func (l *layout) fitsWhole(files []*pipeline.File, root string, used int) bool {
	run := l.nextRun(files, root, used)
	isAll := run == len(files) || directoryOf(files[run]) != directoryOf(files[0])
	return isAll && used+len(l.listRun(files[:run], root)) <= l.lineWidth()
}

// nextRun counts the files of the first one's directory that fit the rest of a line.
func (l *layout) nextRun(files []*pipeline.File, root string, used int) int {
	directory := directoryOf(files[0])
	used += len(directory) - len(root)
	for i, file := range files {
		used += len(file.First.File) - len(directory) + len(" x10, ")
		if i > 0 && (used > l.lineWidth() || directoryOf(file) != directory) {
			return i
		}
	}
	return len(files)
}

// listRun writes files of one directory.
func (l *layout) listRun(files []*pipeline.File, root string) string {
	directory := directoryOf(files[0])
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = pipeline.Clip(file.First.File[len(directory):], l.lineWidth())
		if file.Count > 1 {
			names[i] += " x" + words.Number(file.Count)
		} else if file.First.Line > 0 {
			names[i] += ":" + strconv.Itoa(file.First.Line)
		}
	}
	list := strings.Join(names, ", ")
	if len(files) > 1 && directory != root {
		list = "{" + list + "}"
	}
	return pipeline.Clip(directory[len(root):], l.lineWidth()) + list
}

func byDirectory(files []*pipeline.File) []*pipeline.File {
	sorted := slices.Clone(files)
	slices.SortStableFunc(sorted, func(a, b *pipeline.File) int { return cmp.Compare(directoryOf(a), directoryOf(b)) })
	return sorted
}

func directoryOf(file *pipeline.File) string { return upToLastSlash(file.First.File) }

func upToLastSlash(path string) string { return path[:strings.LastIndexAny(path, `/\`)+1] }

func sharedDirectory[T any](items []T, pathOf func(T) string) string {
	shared := upToLastSlash(pathOf(items[0]))
	for _, item := range items {
		for !strings.HasPrefix(pathOf(item), shared) {
			shared = upToLastSlash(shared[:len(shared)-1])
		}
	}
	return shared
}
