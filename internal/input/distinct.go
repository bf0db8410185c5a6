package input

import "path/filepath"

// Distinct returns the paths without those that lead where an earlier one does,
// as when two patterns match one file.
func Distinct(paths []string) (distinct []string) {
	seen := map[string]bool{}
	for _, path := range paths {
		target := resolve(path)
		if !seen[target] {
			seen[target] = true
			distinct = append(distinct, path)
		}
	}
	return distinct
}

// resolve returns a path as it is if it names no file, as "-" and a shell's pipes do not.
func resolve(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	target, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return path
	}
	return target
}
