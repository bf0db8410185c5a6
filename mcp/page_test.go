package mcp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/pith/pith/internal/property"
)

// nextOffset reads a page's note as an agent would. It is 0 on the last page.
func nextOffset(blocks []string) (offset int) {
	if len(blocks) > 1 {
		_, _ = fmt.Sscanf(blocks[1], "[pith] there is more: call again with offset %d", &offset)
	}
	return offset
}

func TestExpand(t *testing.T) {
	a := connect(t, Config{})
	id := a.store("caf\xe9 é\r\n" + sample)
	for arguments, parts := range map[string][]string{
		`"grep": "card", "numbers": true`:            {"202:ERROR the card was declined\n"},
		`"grep": "card", "C": 1, "n": true`:          {"201-INFO", "203-INFO"},
		`"grep": "card", "context": 1, "tail": 1`:    {"order 8"},
		`"grep": "no such line"`:                     {"no lines"},
		`"max_bytes": 12`:                            {`caf\xe9 é` + "\r\n", "offset 9 ", "not UTF-8"},
		`"max_bytes": 9000000000000000, "offset": 9`: {sample},
	} {
		want(t, a.call("expand", `"ref": $1, `+arguments, id), parts...)
	}
	a.wantError("there are 10037 bytes", "expand", `"ref": $1, "offset": 20000`, id)
	want(t, a.call("expand", `"ref": $1`, a.store("\xff\xfeo\x00k\x00\n\x00")), "UTF-16")
}

func TestALongExpansionComesInPages(t *testing.T) {
	a := connect(t, Config{})
	input := strings.Repeat(sample, 30)
	id := a.store(input)
	var got strings.Builder
	for offset := 0; got.Len() == 0 || offset > 0; {
		blocks := a.call("expand", `"ref": $1, "offset": `+strconv.Itoa(offset), id)
		if size := len(strings.Join(blocks, "")); size > defaultPage || !strings.HasSuffix(blocks[0], "\n") {
			t.Fatalf("a page of %d bytes ends in %q", size, blocks[0][len(blocks[0])-20:])
		}
		got.WriteString(blocks[0])
		offset = nextOffset(blocks)
	}
	if whole := a.call("expand", `"ref": $1, "max_bytes": `+strconv.Itoa(len(input)), id); got.String() != input || !slices.Equal(whole, []string{input}) {
		t.Errorf("got %d and %d of %d bytes", got.Len(), len(whole[0]), len(input))
	}
}

func TestPagesAddUp(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "word ", "\n", "é", "€", "😀", "\uFFFD", "\xff", "\xe2\x82", "\x00"})
	property.Check(t, func(t *rapid.T) {
		data := []byte(strings.Join(rapid.SliceOfN(pieces, 1, 60).Draw(t, "data"), ""))
		maxBytes, writeSize := rapid.IntRange(utf8.UTFMax, 40).Draw(t, "max"), rapid.IntRange(1, 50).Draw(t, "write")
		var got string
		for offset := 0; got == "" || offset > 0; {
			p := &page{offset: offset, maxBytes: maxBytes}
			for piece := range slices.Chunk(data, writeSize) {
				if _, err := p.Write(piece); err != nil {
					break
				}
			}
			blocks, err := p.blocks("")
			if err != nil || blocks[0] == "" || len(blocks[0]) > maxBytes || !utf8.ValidString(blocks[0]) {
				t.Fatalf("at %d: %q, %v", offset, blocks, err)
			}
			got += blocks[0]
			offset = nextOffset(blocks)
		}
		if want := strings.NewReplacer("€", "€", "\xff", `\xff`, "\xe2\x82", `\xe2\x82`).Replace(string(data)); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
