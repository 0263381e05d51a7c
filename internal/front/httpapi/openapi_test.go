package httpapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"brethren/internal/api"
	"brethren/internal/testkit/testenv"
)

type schema struct {
	Ref        string `yaml:"$ref"`
	Type       any
	Items      *schema
	Properties map[string]*schema
}

type openAPI struct {
	Paths      map[string]map[string]any
	Components struct{ Schemas map[string]*schema }
}

func readOpenAPI(t *testing.T) (document openAPI) {
	if err := yaml.Unmarshal(testenv.Must(os.ReadFile("../../../docs/openapi.yaml")), &document); err != nil {
		t.Fatal(err)
	}
	return document
}

func wantSame(t *testing.T, documented, inCode []string) {
	t.Helper()
	for _, item := range slices.Concat(documented, inCode) {
		if inFile := slices.Contains(documented, item); inFile != slices.Contains(inCode, item) {
			t.Errorf("%s: in the OpenAPI file %v, in the code %v", item, inFile, !inFile)
		}
	}
}

func TestOpenAPIHasTheRoutes(t *testing.T) {
	var documented, served []string
	for path, operations := range readOpenAPI(t).Paths {
		for method := range operations {
			if method != "parameters" && strings.HasPrefix(path, "/api") {
				documented = append(documented, strings.ToUpper(method)+" "+path)
			}
		}
	}
	for _, route := range new(server).routes() {
		served = append(served, route.method+" "+prefix+route.path)
	}
	wantSame(t, documented, served)
}

func TestOpenAPIHasEveryFieldWithItsType(t *testing.T) {
	document := readOpenAPI(t)
	for name, body := range map[string]any{
		"Error": errorBody{}, "Started": startedBody{}, "List": listBody{}, "Request": api.Request{}, "Report": api.Report{},
		"Status": api.Status{}, "Demand": api.Demand{}, "Tree": api.Tree{}, "Game": replayRequest{}, "Replay": replayBody{}, "Variants": variantsBody{},
		"Games": gamesBody{}, "Trial": api.Trial{}, "Measurement": api.Measurement{},
		"GrowRequest": api.GrowRequest{}, "TreeList": treesBody{}, "TreePosition": api.TreePosition{},
		"Results": resultsBody{}, "Limits": api.Limits{},
	} {
		wantSame(t, document.outline(name, &schema{Ref: name}), outline(name, reflect.TypeOf(body)))
	}
}

// outline lists a value and all that lies in it, as "Report.lines[].move string".
func (d *openAPI) outline(name string, s *schema) []string {
	if s.Ref != "" {
		s = cmp.Or(d.Components.Schemas[path.Base(s.Ref)], &schema{})
	}
	if nullable, ok := s.Type.([]any); ok {
		s.Type = nullable[0]
	}
	lines := []string{fmt.Sprint(name, " ", s.Type)}
	if s.Items != nil {
		lines = append(lines, d.outline(name+"[]", s.Items)...)
	}
	for field, property := range s.Properties {
		lines = append(lines, d.outline(name+"."+field, property)...)
	}
	return lines
}

// outline does the same for a Go type.
func outline(name string, of reflect.Type) []string {
	switch of {
	case reflect.TypeFor[api.Score]():
		return []string{name + " object", name + ".cp integer", name + ".mate integer"}
	case reflect.TypeFor[time.Time]():
		return []string{name + " string"}
	case reflect.TypeFor[json.RawMessage]():
		return []string{name + " object"}
	}
	switch of.Kind() {
	case reflect.Pointer:
		return outline(name, of.Elem())
	case reflect.Slice:
		return append(outline(name+"[]", of.Elem()), name+" array")
	case reflect.Struct:
		lines := []string{name + " object"}
		for _, field := range reflect.VisibleFields(of) {
			if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag != "" && tag != "-" {
				lines = append(lines, outline(name+"."+tag, field.Type)...)
			}
		}
		return lines
	}
	kinds := map[reflect.Kind]string{reflect.String: "string", reflect.Bool: "boolean", reflect.Float64: "number", reflect.Map: "object"}
	return []string{name + " " + cmp.Or(kinds[of.Kind()], "integer")}
}
