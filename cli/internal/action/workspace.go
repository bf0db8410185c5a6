package action

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/internal/project"
	"github.com/pith/pith/internal/words"
	"github.com/pith/pith/pipeline"
)

// maxIndexed bounds the time and memory spent on a huge checkout.
const maxIndexed = 500_000

// A workspace finds the files of the checkout that output speaks of. A wrong
// file is worse than none, so it gives none where several would do.
type workspace struct {
	// root is the checkout's top, and dir where the command ran.
	root, dir string
	// byName holds each file's path from root. It is built when first needed.
	byName map[string][]string
}

// newWorkspace takes the repository of dir for the root, since GitHub's paths
// start there, even if it is checked out into a folder of the job's workspace.
func newWorkspace(jobWorkspace, dir string) *workspace {
	here := project.Find(dir)
	w := &workspace{root: here.Root, dir: filepath.Join(here.Root, here.Within)}
	// A submodule's files are known by their paths in the repository above.
	job := project.Find(jobWorkspace)
	jobIsCheckout := job.GitDir != "" && job.Within == "."
	if jobWorkspace != "" && (jobIsCheckout || here.GitDir == "") {
		w.root = filepath.Join(job.Root, job.Within)
	}
	return w
}

// placesOf returns where a group's records are: at their places, else at the
// first place in its detail, else in the file that a test is known by.
func (w *workspace) placesOf(group *pipeline.Group) (places []pipeline.Place) {
	for _, place := range group.Places {
		if found, ok := w.locate(mention{Place: place}, group); ok && !slices.Contains(places, found) {
			places = append(places, found)
		}
	}
	if len(places) > 0 || group.Role == pipeline.Diagnostic && len(group.Places) > 0 {
		return places
	}
	mentions := mentionsIn(group.Text)
	for _, at := range group.Detail.Order() {
		mentions = append(mentions, mentionsIn(group.Detail.Quotes[at].Text)...)
	}
	if group.Role == pipeline.Test {
		file, _, _ := strings.Cut(group.Text, "::")
		mentions = append(mentions, mention{Place: pipeline.Place{File: group.Scope}}, mention{Place: pipeline.Place{File: file}})
	}
	for _, m := range mentions {
		if found, ok := w.locate(m, group); ok {
			return []pipeline.Place{found}
		}
	}
	return nil
}

func (w *workspace) locate(m mention, group *pipeline.Group) (place pipeline.Place, ok bool) {
	place = m.Place
	name := path.Clean(strings.ReplaceAll(m.File, `\`, "/"))
	if m.File == "" || trace.IsLibraryPath("/"+name) {
		return place, false
	}
	// A Go test names its file alone, wherever its package is.
	if group.Role == pipeline.Test && group.Scope != "" && path.Ext(name) == ".go" && path.Base(name) == name {
		place.File = w.inGoPackage(name, group.Scope)
		if place.File != "" {
			return place, true
		}
	}
	place.File = w.direct(name, group.Lane)
	if place.File == "" && scan.IsFile(name) {
		place.File = w.search(name, words.Join(" ", m.context, group.Scope, group.Lane))
	}
	return place, place.File != ""
}

// direct finds a file by its whole path. A lane may be the folder of a package.
func (w *workspace) direct(name, lane string) string {
	lane, _, _ = strings.Cut(lane, " ")
	tries := []string{filepath.Join(w.dir, lane, name), filepath.Join(w.dir, name), filepath.Join(w.root, name)}
	if filepath.IsAbs(name) {
		tries = []string{name}
	}
	for _, try := range tries {
		resolved, err := filepath.EvalSymlinks(try)
		if err != nil {
			continue
		}
		within, err := filepath.Rel(w.root, resolved)
		if info, statErr := os.Stat(resolved); cmp.Or(err, statErr) == nil && filepath.IsLocal(within) && info.Mode().IsRegular() {
			return filepath.ToSlash(within)
		}
	}
	return ""
}

// search finds a file whose path ends in name, as when a tool ran in a folder of
// its own, or with which name ends, as when it ran in a container. Of several,
// it takes the one with the most folders that hints name.
func (w *workspace) search(name, hints string) (best string) {
	hinted := strings.FieldsFunc(hints, func(r rune) bool { return strings.ContainsRune(" /\\.:@", r) })
	_, err := os.Stat(name)
	existsElsewhere := err == nil && filepath.IsAbs(name)
	top := -1
	for _, file := range w.named(path.Base(name)) {
		score := 0
		switch {
		case strings.HasSuffix(file, "/"+name):
			for folder := range strings.SplitSeq(path.Dir(file), "/") {
				if slices.Contains(hinted, folder) {
					score++
				}
			}
		case strings.HasSuffix(name, "/"+file) && strings.Contains(file, "/") && !existsElsewhere:
			score = len(file)
		default:
			continue
		}
		if score > top {
			best = file
			top = score
		} else if score == top {
			best = ""
		}
	}
	return best
}

func (w *workspace) inGoPackage(name, importPath string) string {
	for _, file := range w.named(name) {
		dir := filepath.Join(w.root, path.Dir(file))
		for module := range project.Ancestors(dir) {
			data, err := os.ReadFile(filepath.Join(module, "go.mod"))
			if err != nil {
				continue
			}
			if within, _ := filepath.Rel(module, dir); path.Join(modulePath(string(data)), filepath.ToSlash(within)) == importPath {
				return file
			}
			break
		}
	}
	return ""
}

func modulePath(goMod string) string {
	for line := range strings.Lines(goMod) {
		if fields := strings.Fields(line); len(fields) > 1 && fields[0] == "module" {
			return strings.Trim(fields[1], `"`)
		}
	}
	return ""
}

func isSkippedFolder(folder string) bool {
	name := path.Base(folder)
	return name[0] == '.' || name == "target" || trace.IsLibraryPath("/"+folder+"/")
}

// named returns the files of a name, but for those of dependencies and builds.
func (w *workspace) named(name string) []string {
	if w.byName != nil {
		return w.byName[name]
	}
	w.byName = map[string][]string{}
	seen := 0
	_ = fs.WalkDir(os.DirFS(w.root), ".", func(file string, entry fs.DirEntry, err error) error {
		seen++
		switch {
		case seen > maxIndexed:
			return fs.SkipAll
		case err != nil || file == ".":
		case entry.IsDir() && isSkippedFolder(file):
			return fs.SkipDir
		case entry.Type().IsRegular():
			w.byName[entry.Name()] = append(w.byName[entry.Name()], file)
		}
		return nil
	})
	return w.byName[name]
}
