package formats_test

import (
	"strings"
	"testing"

	"github.com/pith/pith/formats"
	"github.com/pith/pith/formats/builtin"
)

func soundFormat() *formats.Format {
	return &formats.Format{Name: "check", Signs: formats.Prefixes("CHECK "), New: func(*formats.Output) formats.Parser { return nil }}
}

func TestValidateSaysWhatIsWrong(t *testing.T) {
	withSign := func(sign formats.Sign) func(*formats.Format) {
		return func(f *formats.Format) { f.Signs = append(f.Signs, sign) }
	}
	for want, spoil := range map[string]func(*formats.Format){
		"format 1 of the registry has no Name": func(f *formats.Format) { f.Name = "" },
		`format "check": its New is nil`:       func(f *formats.Format) { f.New = nil },
		"no Signs":                             func(f *formats.Format) { f.Signs = nil },
		`Family "tests" is not a family: use one of ["test-output"`: func(f *formats.Format) { f.Family = "tests" },
		`Also "lint" is not a family`:                               func(f *formats.Format) { f.Also = "lint" },
		"sign 2: it is empty":                                       withSign(formats.Sign{}),
		"several fields":                                            withSign(formats.Sign{Prefix: "a", Place: true}),
		"only indentation":                                          withSign(formats.Sign{Prefix: " \t"}),
		"Suffix ends in white space":                                withSign(formats.Sign{Suffix: "done "}),
		"holds a line end":                                          withSign(formats.Sign{Contains: "done\n"}),
		"shorten it":                                                withSign(formats.Sign{Contains: strings.Repeat("a", 513)}),
		"glued line 1: it has no Start":                             func(f *formats.Format) { f.Glue = formats.Glue{{Suffix: "s)"}} },
		"Indent is negative":                                        func(f *formats.Format) { f.Glue = formats.Glue{{Start: "ok", Indent: -1}} },
	} {
		format := soundFormat()
		spoil(format)
		if err := builtin.Formats().With(format).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestValidateNamesANilFormat(t *testing.T) {
	err := builtin.Formats().With(soundFormat(), nil).Validate()
	if err == nil || !strings.Contains(err.Error(), "format 2 of the registry is nil") {
		t.Errorf("got %v", err)
	}
}

func TestAFormatWithoutAFamilyIsABuildTool(t *testing.T) {
	if selected, _ := (formats.Registry{soundFormat()}).Select("build"); len(selected) != 1 {
		t.Errorf("selected %v", selected)
	}
}
