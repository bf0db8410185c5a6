package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
	"github.com/pith/pith/formats/declared"
)

// loadFormatsFor adds the declared formats that a command reads to the plugins.
func (c *call) loadFormatsFor(cmd *command) error {
	switch {
	case cmd.configurable:
		return c.loadFormats()
	case cmd.servesOthers:
		return c.loadUserFormats()
	}
	return nil
}

// loadFormats adds the user's formats to the plugins, and then the nearest repository's.
func (c *call) loadFormats() error {
	if err := c.loadUserFormats(); err != nil {
		return err
	}
	dir := nearest(filepath.FromSlash(declared.RepositoryFolder), isFolder)
	if dir == "" {
		return nil
	}
	return c.loadFolder(dir, declared.Options{Untrusted: true})
}

func (c *call) loadUserFormats() error {
	dir := userPath("formats")
	if !isFolder(dir) {
		return nil
	}
	return c.loadFolder(dir, declared.Options{})
}

func (c *call) loadFolder(dir string, options declared.Options) error {
	files, err := declared.ReadFolder(dir, options)
	if err != nil {
		return err
	}
	earlier := c.plugins.Formats
	for _, file := range files {
		// Not an error, or a new built-in format would stop a repository's commands.
		if err := checkOverride(file); err != nil {
			c.say(err.Error())
		} else if !hasFormat(earlier, file.Format.Name) {
			c.plugins.Formats = append(slices.Clip(c.plugins.Formats), file.Format)
		}
	}
	return nil
}

func checkOverride(file *declared.File) error {
	if file.Format.Untrusted && hasFormat(builtin.Formats(), file.Format.Name) {
		return fmt.Errorf("%s: name: %q is a built-in format, so this file is not used; choose another name", file.Path, file.Format.Name)
	}
	return nil
}

func hasFormat(registry formats.Registry, name string) bool {
	return slices.ContainsFunc(registry, func(format *formats.Format) bool { return format != nil && format.Name == name })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
