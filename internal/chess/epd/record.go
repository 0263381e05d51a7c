package epd

import (
	"cmp"
	"slices"
	"strings"
)

// Record is one line of a file.
type Record struct {
	Line     int    // from 1
	Text     string // the line as it was read
	Position string // the FEN's fields as given, with or without the move counters
	Ops      []Op
}

// Op is an operation, such as `bm Nf3 e4` or `D1 20`.
type Op struct {
	Code string
	Args []string // without their quotes

	quoted bool   // the operands were read in quotes
	source string // if so, the operation as it was read, which String repeats
}

// FEN is the position with its move counters, which EPD keeps in hmvc and fmvn.
func (r Record) FEN() string {
	if len(strings.Fields(r.Position)) != 4 {
		return r.Position
	}
	return r.Position + " " + cmp.Or(r.Value("hmvc"), "0") + " " + cmp.Or(r.Value("fmvn"), "1")
}

// Args returns the operands of the operations with this code.
func (r Record) Args(code string) []string {
	var args []string
	for _, op := range r.Ops {
		if strings.EqualFold(op.Code, code) {
			args = append(args, op.Args...)
		}
	}
	return args
}

// Value returns an operation's operands as one string, or "" if there is none.
func (r Record) Value(code string) string { return strings.Join(r.Args(code), " ") }

// Moves returns an operation's operands as moves, which commas may also separate.
func (r Record) Moves(code string) []string {
	return strings.Fields(strings.ReplaceAll(r.Value(code), ",", " "))
}

// Set puts an operation at the end, in place of any with the same code.
func (r *Record) Set(code string, args ...string) {
	r.Delete(code)
	r.Ops = append(r.Ops, Op{Code: code, Args: args})
}

// Delete removes the operations with this code.
func (r *Record) Delete(code string) {
	r.Ops = slices.DeleteFunc(slices.Clone(r.Ops), func(op Op) bool { return strings.EqualFold(op.Code, code) })
}

// String writes the record as a line, without its line end. A FEN that has
// operations becomes standard EPD, with its counters in hmvc and fmvn.
func (r Record) String() string {
	parts := strings.Fields(r.Position)
	if len(parts) == 6 && len(r.Ops) > 0 {
		r.Set("hmvc", parts[4])
		r.Set("fmvn", parts[5])
		parts = parts[:4]
	}
	for i, op := range r.Ops {
		if i == 0 && (len(parts) < 4 || isPositionField(len(parts), op.Code)) {
			parts = append(parts, ";") // or it could be read as a part of the FEN
		}
		parts = append(parts, op.String()+";")
	}
	return strings.Join(parts, " ")
}

// String writes the operation without its semicolon.
func (o Op) String() string {
	if o.source != "" {
		return o.source
	}
	if o.takesText() && len(o.Args) > 0 {
		o.Args, o.quoted = []string{strings.Join(o.Args, " ")}, true
	}
	words := []string{o.Code}
	for _, arg := range o.Args {
		if o.quoted || arg == "" || strings.ContainsAny(arg, " \t\n;\"") {
			arg = `"` + escaper.Replace(arg) + `"`
		}
		words = append(words, arg)
	}
	return strings.Join(words, " ")
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ")

// takesText reports whether the standard requires quotes around the operand.
func (o Op) takesText() bool {
	return o.Code == "id" || len(o.Code) == 2 && o.Code[0] == 'c' && o.Code[1] >= '0' && o.Code[1] <= '9'
}
