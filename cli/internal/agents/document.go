package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/pith/pith/formats/scan"
)

const (
	byteOrderMark = "\ufeff"
	whitespace    = " \t\r\n"
)

// A document is a JSON file under edit. Edits are splices into its text, so
// that all else stays byte for byte.
type document struct {
	text string
	root hujson.Value
}

// editJSON returns text as edit leaves it. No text is an empty object, and an
// object that edit has emptied is no text.
func editJSON(text string, comments bool, edit func(*document) error) (string, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	mark := strings.TrimSuffix(text, body)
	if strings.Trim(body, whitespace) == "" {
		body = "{}\n"
	}
	var doc document
	switch err := doc.parse(body); {
	case err != nil:
		return "", err
	case doc.root.Value.Kind() != '{':
		return "", errors.New("not a JSON object")
	case !comments && !doc.root.IsStandard():
		return "", errors.New("not JSON: it has a comment or a trailing comma")
	}
	switch err := edit(&doc); {
	case err != nil:
		return "", err
	case doc.text == body:
		return text, nil
	case strings.Join(strings.Fields(doc.text), "") == "{}":
		return "", nil
	}
	return mark + doc.text, nil
}

func (d *document) parse(text string) (err error) {
	d.text = text
	d.root, err = hujson.Parse([]byte(text))
	if err != nil {
		return errors.New("not JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return nil
}

// An item is a member of an object, or an element of an array.
type item struct {
	// key is a member's name, or an element's index.
	key string
	// first is the name of a member, and value otherwise.
	first, value *hujson.Value
}

// comma returns where the comma after the item is, if it has one.
func (i item) comma() int { return i.value.EndOffset + len(i.value.AfterExtra) }

func itemsOf(container *hujson.Value) (items []item) {
	switch value := container.Value.(type) {
	case *hujson.Object:
		for i := range value.Members {
			member := &value.Members[i]
			name, _ := member.Name.Value.(hujson.Literal)
			items = append(items, item{name.String(), &member.Name, &member.Value})
		}
	case *hujson.Array:
		for i := range value.Elements {
			items = append(items, item{strconv.Itoa(i), &value.Elements[i], &value.Elements[i]})
		}
	}
	return items
}

// indexOf finds the last of equal keys, as agents do.
func indexOf(items []item, key string) int {
	for i, item := range slices.Backward(items) {
		if item.key == key {
			return i
		}
	}
	return -1
}

// descend follows a path as far as it exists, and returns the rest of it.
func (d *document) descend(path []string) (value *hujson.Value, rest []string) {
	for value = &d.root; len(path) > 0; path = path[1:] {
		items := itemsOf(value)
		at := indexOf(items, path[0])
		if at < 0 {
			break
		}
		value = items[at].value
	}
	return value, path
}

func (d *document) get(path ...string) gjson.Result {
	value, rest := d.descend(path)
	if len(rest) > 0 {
		return gjson.Result{}
	}
	plain := value.Clone()
	plain.Minimize()
	return gjson.ParseBytes(plain.Pack())
}

// set adds a member that is not there yet, with the objects that lead to it.
func (d *document) set(path []string, value string) error {
	container, rest := d.descend(path)
	if container.Value.Kind() != '{' {
		return fmt.Errorf("%s is not an object", strings.Join(path[:len(path)-len(rest)], "."))
	}
	for _, key := range slices.Backward(rest[1:]) {
		value = fmt.Sprintf("{%q:%s}", key, value)
	}
	return d.insert(container, strconv.Quote(rest[0])+": ", value)
}

// push adds an element to an array, which need not be there yet.
func (d *document) push(path []string, value string) error {
	switch array, rest := d.descend(path); {
	case len(rest) > 0:
		return d.set(path, "["+value+"]")
	case array.Value.Kind() != '[':
		return fmt.Errorf("%s is not a list", strings.Join(path, "."))
	default:
		return d.insert(array, "", value)
	}
}

// indentAt returns the indentation of the line that holds an offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:scan.Indent(line)]
}

// insert adds a last item to a container, laid out like its surroundings.
func (d *document) insert(container *hujson.Value, label, value string) error {
	items, closer := itemsOf(container), container.EndOffset-1
	end := len(strings.TrimRight(d.text[:closer], whitespace))
	before, after := d.text[:end], d.text[end:]
	outer, step := d.indentAt(container.StartOffset), "  "
	top := itemsOf(&d.root)
	if len(top) > 0 {
		step = cmp.Or(d.indentAt(top[0].first.StartOffset), step)
	}
	indent, shape := outer+step, &d.root
	if len(items) > 0 {
		last := items[len(items)-1]
		indent = d.indentAt(last.first.StartOffset)
		shape = container
		if d.text[last.comma()] != ',' {
			before = d.text[:last.value.EndOffset] + "," + d.text[last.value.EndOffset:end]
		}
	}
	if len(top) > 0 && !strings.Contains(d.text[shape.StartOffset:shape.EndOffset], "\n") {
		return d.parse(before + label + value + after)
	}
	lines := bytes.NewBufferString("\n" + indent + label)
	if err := json.Indent(lines, []byte(value), indent, step); err != nil {
		return err
	}
	if len(items) == 0 && !strings.Contains(d.text[end:closer], "\n") {
		lines.WriteString("\n" + outer)
	}
	return d.parse(before + inLineEndsOf(d.text, lines.String()) + after)
}

// remove takes out the item at a path, and then each container left empty.
func (d *document) remove(path []string) error {
	parent := path[:len(path)-1]
	container, _ := d.descend(parent)
	items := itemsOf(container)
	at := indexOf(items, path[len(path)-1])
	gone := items[at]
	before, after := d.text[:gone.first.StartOffset], d.text[gone.value.EndOffset:]
	if d.text[gone.comma()] == ',' {
		after = string(gone.value.AfterExtra) + d.text[gone.comma()+1:]
	} else if at > 0 {
		comma := items[at-1].comma()
		before = before[:comma] + before[comma+1:]
	}
	// The line end before the item has to stay if it alone ends a comment.
	if !bytes.Contains(gone.first.BeforeExtra, []byte("//")) || scan.HasPrefix(after, "\n", "\r\n") {
		before = strings.TrimRight(before, whitespace)
	}
	if err := d.parse(before + after); err != nil || len(parent) == 0 {
		return err
	}
	container, _ = d.descend(parent)
	if strings.Trim(d.text[container.StartOffset+1:container.EndOffset-1], whitespace) == "" {
		return d.remove(parent)
	}
	return nil
}
