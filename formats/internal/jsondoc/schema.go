package jsondoc

import (
	"strings"

	"github.com/pith/pith/internal/jsonscan"
)

const (
	// maxFields bounds the schema, and maxMembers the keys of one object in it.
	// Further keys are taken for those of a map, and counted as its elements.
	maxFields  = 4096
	maxMembers = 128
	maxKey     = 200
	// A field with more than maxVariants values has no rare ones, and a text
	// longer than maxVariantText is not a state or a code.
	maxVariants    = 16
	maxVariantText = 48
	// examples is how many values of each variant are kept in case it proves rare.
	examples = 3
)

// A field counts the values at one path of a document, array indexes aside.
// That is how the unusual ones are known.
type field struct {
	key   string
	topic topic
	// owner is the object that it is a member of, if it has a key.
	owner *field
	// first and next predict the order of members, which saves looking them up.
	first, next *field
	members     map[string]*field
	elements    *field
	// room is how many more fields the whole schema can take.
	room *int

	total    int
	kinds    [jsonscan.Key]variant
	variants []*variant
	varied   bool
}

// A variant is the values of a field that have one kind, or also one text.
type variant struct {
	field *field
	kind  jsonscan.Kind
	text  string
	count int
}

func newSchema() *field { return &field{room: new(maxFields)} }

// element returns the field of an array's elements.
func (f *field) element() *field {
	if f.elements == nil {
		f.elements = &field{room: f.room}
		*f.room--
		if *f.room < 0 {
			f.elements.elements = f.elements
			f.elements.varied = true
		}
	}
	return f.elements
}

// member returns the field of a key, and expects it after the member before from now on.
func (f *field) member(key string, before *field) (*field, topic) {
	found := f.members[key]
	if found == nil {
		if *f.room <= 0 || len(f.members) == maxMembers || len(key) > maxKey {
			return f.element(), topicOf(key)
		}
		*f.room--
		if f.members == nil {
			f.members = map[string]*field{}
		}
		found = &field{key: strings.Clone(key), topic: topicOf(key), owner: f, room: f.room}
		f.members[found.key] = found
	}
	if before == nil {
		f.first = found
	} else if before.owner == f {
		before.next = found
	}
	return found, found.topic
}

// count adds a value. If that is among the first of its sort, it returns the
// variant, and how many came before.
func (f *field) count(kind jsonscan.Kind, text string) (novel *variant, nth uint8) {
	f.total++
	sort := &f.kinds[kind]
	sort.count++
	if f.tellsApart(kind, text) {
		if exact := f.variantOf(kind, text); exact != nil {
			exact.count++
			sort = exact
		}
	}
	if sort.count > examples {
		return nil, 0
	}
	sort.field = f
	sort.kind = kind
	return sort, uint8(sort.count - 1)
}

// tellsApart reports whether such a value is counted by its text too.
func (f *field) tellsApart(kind jsonscan.Kind, text string) bool {
	return !f.varied && kind >= jsonscan.Number && len(text) <= maxVariantText
}

func (f *field) find(kind jsonscan.Kind, text string) *variant {
	for _, known := range f.variants {
		// One byte settles most cases without a call.
		if known.kind == kind && len(known.text) == len(text) && known.text[len(text)/2] == text[len(text)/2] && known.text == text {
			return known
		}
	}
	return nil
}

func (f *field) variantOf(kind jsonscan.Kind, text string) *variant {
	if known := f.find(kind, text); known != nil {
		return known
	}
	f.varied = len(f.variants) == maxVariants
	if f.varied {
		return nil
	}
	f.variants = append(f.variants, &variant{kind: kind, text: strings.Clone(text)})
	return f.variants[len(f.variants)-1]
}

// share returns in what percentage of the places where it could be the variant is.
func (v *variant) share() int {
	count, places := v.count, v.field.total
	// Where no value repeats much, none is rare.
	if v.field.varied || 2*len(v.field.variants) > places {
		count = v.field.kinds[v.kind].count
	}
	if owner := v.field.owner; owner != nil {
		places = max(places, owner.kinds[jsonscan.Object].count)
	}
	return 100 * count / places
}
