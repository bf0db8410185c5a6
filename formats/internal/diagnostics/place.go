package diagnostics

import (
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/pipeline"
)

// maxPath bounds the search for a place's colon. Real paths are shorter.
const maxPath = 400

// A spelling is a way to write a place.
type spelling uint8

const (
	// fileOnly is "a.obj : ".
	fileOnly spelling = iota
	// withLine is "a.c:3".
	withLine
	// withColumn is "a.c:3:5", Maven's "A.java:[3,5]" or Kotlin's "A.kt: (3, 5)".
	withColumn
	// parenthesized is Microsoft's "a.cs(3,5)".
	parenthesized
)

// cutPlace reads the place that text starts with. It knows more spellings than
// scan.Place, and leaves it to the caller to judge the file's name.
func cutPlace(text string) (place pipeline.Place, how spelling, rest string) {
	text = strings.TrimPrefix(text, "file://")
	drive := 0
	if startsWithDrive(text) {
		drive = len("C:/")
	}
	colon := drive + strings.IndexByte(text[drive:min(len(text), maxPath)], ':')
	if colon <= drive {
		return place, fileOnly, text
	}
	place.File = strings.TrimSuffix(text[:colon], " ")
	rest = text[colon:]
	if line, after, ok := scan.Number(rest[1:]); ok {
		place.Line = line
		how = withLine
		rest = after
		if column, after, ok := scan.Number(strings.TrimPrefix(rest, ":")); ok {
			// The end of a range may follow: "3:5:3:9", "3:5-9".
			place.Column = column
			how = withColumn
			rest = after[rangeWidth(after):]
		}
		return place, how, rest
	}
	if inner, ok := scan.CutPrefix(rest, ":[", ": (", ":("); ok {
		if after, ok := cutPosition(inner, &place); ok {
			return place, withColumn, after
		}
	}
	if file, inner, ok := scan.CutLast(place.File, "("); ok {
		if after, ok := cutPosition(inner, &place); ok && after == "" {
			place.File = strings.TrimSuffix(file, " ")
			how = parenthesized
		}
	}
	return place, how, rest
}

// startsWithDrive reads `C:\`, "C:/", and the "/C:" of a file URL.
func startsWithDrive(text string) bool {
	if scan.At(text, 1) == ':' {
		next := scan.At(text, 2)
		if next == '\\' || next == '/' {
			return true
		}
	}
	return scan.At(text, 0) == '/' && scan.At(text, 2) == ':'
}

func rangeWidth(text string) (width int) {
	for (scan.At(text, width) == ':' || scan.At(text, width) == '-') && scan.IsDigit(scan.At(text, width+1)) {
		width = scan.Skip(text, width+1, scan.IsDigit)
	}
	return width
}

// cutPosition reads "3)", "3,5]", "3, 5)" or "3,5,3,9)" into place.
func cutPosition(text string, place *pipeline.Place) (rest string, ok bool) {
	end := scan.Skip(text, 0, func(c byte) bool { return scan.IsDigit(c) || c == ',' || c == ' ' || c == '-' })
	line, after, ok := scan.Number(text[:end])
	if closer := scan.At(text, end); !ok || closer != ')' && closer != ']' {
		return text, false
	}
	place.Line = line
	place.Column, _, _ = scan.Number(strings.TrimLeft(after, ", "))
	return text[end+1:], true
}

var pathBytes = scan.Set(`/\._-+<>`)

// isBareFile reports whether name could be a file without an extension, such as
// a script or a C++ standard header, and is not the start of a time of day.
func isBareFile(name string) bool {
	return scan.All(name, func(c byte) bool { return pathBytes[c] }) && !scan.IsDigit(name[0]) && !scan.IsDigit(name[len(name)-1])
}

// styleOf returns how the usual tools for a file lay out their messages.
func styleOf(file string) style {
	switch file[strings.LastIndexByte(file, '.')+1:] {
	case "c", "h", "cc", "cpp", "cxx", "c++", "C", "hh", "hpp", "hxx", "tcc", "inc", "inl", "ipp", "m", "mm", "cu", "cuh",
		"swift", "zig", "kt", "kts", "scala", "groovy":
		return compiler
	case "java":
		return javac
	case "go":
		return goTool
	case "py", "pyi":
		return python
	}
	return plain
}

// isLibrary reports whether a file is the system's or a dependency's.
func isLibrary(file string) bool {
	if scan.HasPrefix(file, "/usr/include/", "/usr/lib", "/usr/bin/../", "/usr/local/include/", "/usr/share/", "/nix/store/", "/opt/homebrew/") {
		return true
	}
	for start, end := 0, 0; end < len(file); end++ {
		if file[end] != '/' && file[end] != '\\' {
			continue
		}
		switch file[start:end] {
		case "c++", "_deps", "vcpkg", "vcpkg_installed", ".conan", ".conan2", "site-packages", "dist-packages", "node_modules", "vendor",
			"Program Files", "Program Files (x86)", "Xcode.app", "CommandLineTools", "sysroot":
			return true
		case "gcc", "clang":
			if strings.HasSuffix(file[:start], "/lib/") {
				return true
			}
		case "Modules":
			if strings.Contains(file[:start], "cmake") {
				return true
			}
		}
		start = end + 1
	}
	return false
}
