package reports

import (
	"cmp"
	"strings"

	"github.com/pith/pith/formats/scan"
	"github.com/pith/pith/formats/trace"
	"github.com/pith/pith/pipeline"
)

// dartLibraries are in the frames of Dart's runtime, its test packages and Flutter.
var dartLibraries = []string{
	"package:test/", "package:test_api", "package:test_core", "package:matcher", "package:stack_trace",
	"package:stream_channel", "package:fake_async", "package:flutter/", "package:flutter_test/", "(dart:",
}

func explainDartError(e *explanation, message, stack string) {
	// Flutter has printed the exception, and then only points to it.
	if strings.HasPrefix(message, "Test failed. See exception logs above.") && e.firstLine() != "" {
		return
	}
	e.take(inFailure, message)
	explainDartStack(e, stack)
}

// explainDartPrint keeps what a test prints. Flutter's exceptions come this way.
func explainDartPrint(e *explanation, text string) {
	banner, rest, _ := strings.Cut(text, "\n")
	if !strings.Contains(banner, "╡ EXCEPTION CAUGHT BY ") {
		e.take(inOutput, text)
		return
	}
	message, stack, _ := strings.Cut(rest, "When the exception was thrown, this was the stack:")
	e.take(inFailure, strings.TrimRight(message, "═\n"))
	explainDartStack(e, stack)
}

// explainDartStack keeps the user's frames, and takes the first for the place.
func explainDartStack(e *explanation, stack string) {
	eachLine(stack, func(frame string) {
		place, isFrame := dartPlace(frame)
		if !isFrame || strings.HasPrefix(frame, "dart:") || scan.Contains(frame, dartLibraries...) {
			return
		}
		weight := pipeline.Context
		if e.place.File == "" || trace.IsTestFile(place.File) {
			weight = pipeline.Clue
		}
		e.add(frame, weight)
		e.place = cmp.Or(e.place, place)
	})
}

// dartPlace reads a frame: "test/a.dart 13:9  main", or "#4  main (file:///a.dart:13:9)".
func dartPlace(frame string) (place pipeline.Place, ok bool) {
	if strings.HasPrefix(frame, "#") {
		_, frame, _ = scan.CutLast(frame, "(")
	}
	file, position, isDart := strings.Cut(frame, ".dart")
	number, _, hasLine := scan.Number(strings.TrimLeft(position, " :"))
	return pipeline.Place{File: fileOf(file + ".dart"), Line: number}, isDart && hasLine
}
