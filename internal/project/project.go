// Package project finds out which repository a directory is in. It reads git's
// files itself, since starting git would cost more than a whole small run. Only
// the state of the files comes from git, in the background.
package project

import (
	"cmp"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Project is a directory's place in its repository.
type Project struct {
	// Root is the top of the work tree, or the directory itself if it is in none.
	Root string
	// Name is the remote without scheme and credentials, or else Root.
	Name string
	// Within is the directory's path from Root, with slashes.
	Within string
	// GitDir holds the work tree's HEAD. It is empty outside a repository.
	GitDir string
}

// Ancestors yields an absolute directory and each one above it.
func Ancestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && filepath.Dir(at) != at; {
			at = filepath.Dir(at)
		}
	}
}

// Find returns the project of a directory, or of the current one if dir is empty.
func Find(dir string) Project {
	dir = resolve(dir)
	for root := range Ancestors(dir) {
		gitDir := filepath.Join(root, ".git")
		if _, err := os.Stat(gitDir); err != nil {
			continue
		}
		// In a linked work tree or a submodule, .git only points at the real one.
		gitDir = follow(root, gitDir, "gitdir: ", gitDir)
		config := filepath.Join(follow(gitDir, filepath.Join(gitDir, "commondir"), "", gitDir), "config")
		within, _ := filepath.Rel(root, dir)
		return Project{Root: root, Name: cmp.Or(remoteName(remote(config)), filepath.ToSlash(root)), Within: filepath.ToSlash(within), GitDir: gitDir}
	}
	return Project{Root: dir, Name: filepath.ToSlash(dir), Within: "."}
}

// follow returns the path that a file holds after prefix, relative to base.
func follow(base, file, prefix, otherwise string) string {
	content, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), prefix))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(base, target)
}

// remote returns the URL of origin, or else of the first remote.
func remote(configFile string) (found string) {
	config, _ := os.ReadFile(configFile) // Without one there is no remote.
	section := ""
	for line := range strings.Lines(string(config)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			section = line
		}
		key, value, _ := strings.Cut(line, "=")
		if !strings.HasPrefix(section, `[remote "`) || !strings.EqualFold(strings.TrimSpace(key), "url") {
			continue
		}
		value = strings.Trim(value, ` "`)
		if strings.HasPrefix(section, `[remote "origin"]`) {
			return value
		}
		found = cmp.Or(found, value)
	}
	return found
}

// remoteName gives the HTTPS and SSH addresses of a repository one name.
func remoteName(remote string) string {
	remote = strings.TrimSuffix(strings.TrimSuffix(strings.ReplaceAll(remote, `\\`, "/"), "/"), ".git")
	if scheme, rest, ok := strings.Cut(remote, "://"); ok && scheme != "file" {
		// Credentials need not be escaped well enough for url.Parse.
		if address, err := url.Parse("//" + rest[strings.LastIndexByte(rest, '@')+1:]); err == nil {
			return strings.ToLower(address.Hostname()) + address.Path
		}
	} else if host, repository, ok := strings.Cut(remote, ":"); ok && scheme != "file" && len(host) > 1 && !strings.Contains(host, "/") {
		return strings.ToLower(host[strings.LastIndexByte(host, '@')+1:]) + "/" + strings.TrimPrefix(repository, "/")
	}
	if remote == "" {
		return ""
	}
	return path.Base(remote)
}
