package server

import (
	"encoding/json"
	"flag"
	"maps"
	"mime"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/pith/pith"
	"github.com/pith/pith/sinks"
)

func operation(route *route) gjson.Result {
	return gjson.Get(openAPI, "paths").Map()[route.path].Get(strings.ToLower(route.method))
}

func follow(node gjson.Result) gjson.Result {
	if ref, ok := strings.CutPrefix(node.Get("$ref").Str, "#/"); ok {
		return gjson.Get(openAPI, strings.ReplaceAll(ref, "/", "."))
	}
	return node
}

// checkDescribed holds an answer's status, type and JSON to the OpenAPI file.
func checkDescribed(t *testing.T, route *route, got answer) {
	t.Helper()
	status := strconv.Itoa(got.status)
	if got.status == http.StatusInternalServerError {
		status = "default"
	}
	kind, _, _ := mime.ParseMediaType(got.header.Get("Content-Type"))
	content, ok := follow(operation(route).Get("responses").Map()[status]).Get("content").Map()[kind]
	if !ok {
		t.Errorf("openapi.json has no %s answer of type %q for %s", status, kind, route.path)
	}
	if !ok || kind != jsonType {
		return
	}
	text := `{"allOf": [` + content.Get("schema").Raw + `], "$defs": ` + gjson.Get(openAPI, "components.schemas").Raw + `}`
	schema := decode[jsonschema.Schema](t, strings.ReplaceAll(text, "#/components/schemas/", "#/$defs/"))
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(decode[any](t, got.body))
	}
	if err != nil {
		t.Errorf("the answer of %s does not match openapi.json: %v", route.path, err)
	}
}

func TestOpenAPIHasTheRoutesAndTheirParameters(t *testing.T) {
	s := start(t, Config{})
	if served := s.do("GET /openapi.json", "").body; served != openAPI || !json.Valid([]byte(served)) {
		t.Fatalf("served %.200s", served)
	}
	if paths := gjson.Get(openAPI, "paths").Map(); len(paths) != len(s.service.routes) {
		t.Errorf("%d paths for %d routes", len(paths), len(s.service.routes))
	}
	flags := map[string]*flag.FlagSet{"/reduce": reduceFlags(&pith.Options{}, new(bool)), "/expand/{ref}": {}}
	flags["/page"] = runsFlags(new(string))
	flags["/page/{ref}"] = pageFlags(&pith.Options{})
	flags["/runs"] = runsFlags(new(string))
	flags["/runs/{key}"] = runsFlags(new(string))
	new(pith.ExpandOptions).Declare(flags["/expand/{ref}"])
	for _, route := range s.service.routes {
		described := operation(route)
		if !described.Exists() || route.public != (described.Get("security").Raw == "[]") {
			t.Errorf("%s %s is missing, or wrong about the token", route.method, route.path)
		}
		var got, want []string
		for _, name := range described.Get(`parameters.#(in=="query")#.name`).Array() {
			got = append(got, name.Str)
		}
		if set := flags[route.path]; set != nil {
			set.VisitAll(func(f *flag.Flag) { want = append(want, f.Name) })
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: openapi.json has %v, the handler takes %v", route.path, got, want)
		}
	}
}

func TestOpenAPIHasTheLimitsOfParameters(t *testing.T) {
	s := start(t, Config{})
	paths := map[string]string{"/reduce": "POST /reduce?", "/expand/{ref}": "GET /expand/" + s.reduce("", sample).Ref + "?grep=card&"}
	for _, route := range s.service.routes {
		for _, parameter := range operation(route).Get(`parameters.#(schema.maximum)#`).Array() {
			line, limit := paths[route.path]+parameter.Get("name").Str+"=", int(parameter.Get("schema.maximum").Int())
			s.do(line+strconv.Itoa(limit), "").want(t, http.StatusOK, "")
			s.do(line+strconv.Itoa(limit+1), "").want(t, http.StatusBadRequest, "at most")
		}
	}
}

func TestOpenAPIHasTheFieldsOfAReport(t *testing.T) {
	schema, err := jsonschema.ForType(reflect.TypeFor[sinks.Document](), nil)
	if err != nil {
		t.Fatal(err)
	}
	var compare func(path string, want *jsonschema.Schema, got gjson.Result)
	compare = func(path string, want *jsonschema.Schema, got gjson.Result) {
		described := follow(got).Get("properties").Map()
		if a, b := slices.Sorted(maps.Keys(described)), slices.Sorted(maps.Keys(want.Properties)); !slices.Equal(a, b) {
			t.Errorf("%s: openapi.json has %v, the report %v", path, a, b)
		}
		for name, property := range want.Properties {
			compare(path+"."+name, property, described[name])
		}
	}
	compare("Report", schema, gjson.Get(openAPI, "components.schemas.Report"))
}
