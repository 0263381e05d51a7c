package scaling

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"
)

// JSONRows returns a function that writes each row as a line of JSON.
func JSONRows(w io.Writer) func(Row) error {
	encoder := json.NewEncoder(w)
	return func(row Row) error { return encoder.Encode(row) }
}

// CSVRows returns a function that writes each row as CSV, under a header of the JSON names.
func CSVRows(w io.Writer) func(Row) error {
	writer, headed := csv.NewWriter(w), false
	return func(row Row) error {
		var names, values []string
		for _, field := range reflect.VisibleFields(reflect.TypeFor[Row]()) {
			if !field.Anonymous {
				names = append(names, field.Tag.Get("json"))
				values = append(values, fmt.Sprint(reflect.ValueOf(row).FieldByIndex(field.Index)))
			}
		}
		if headed {
			return writer.WriteAll([][]string{values})
		}
		headed = true
		return writer.WriteAll([][]string{names, values})
	}
}

// processor names the processor, after a comma, where the system says.
func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	for line := range strings.Lines(string(info)) {
		if key, name, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return ", " + strings.TrimSpace(name)
		}
	}
	return ""
}
