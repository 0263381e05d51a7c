package tune

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// tunable are the packages whose constants can be tuned.
var tunable = []string{"./search", "./internal/parallel/split"}

// variablePrefix starts the name of the environment variable that sets a constant in a tunable build.
const variablePrefix = "TUNE_"

// setting is the entry in the environment that gives a constant a value.
func setting(name string, value float64) string { return fmt.Sprint(variablePrefix, name, "=", value) }

// build builds the tunable engine from the source folder into dir. It sets each parameter's Start and
// Whole from its constant, and returns the program's path.
func build(ctx context.Context, source, dir string, parameters []Parameter) (string, error) {
	mode := packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Context: ctx, Dir: source, Mode: mode}, tunable...)
	if err != nil {
		return "", err
	}
	files, missing := map[string]string{}, map[string]bool{}
	for _, parameter := range parameters {
		missing[parameter.Name] = true
	}
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			return "", fmt.Errorf("%s does not hold Brethren's source, or that does not compile: %w", source, pkg.Errors[0])
		}
		r := rewriter{pkg: pkg, chosen: map[types.Object]bool{}, variables: map[string]string{}}
		for i := range parameters {
			p := &parameters[i]
			c, found := pkg.Types.Scope().Lookup(p.Name).(*types.Const)
			if found && (c.Val().Kind() == constant.Int || c.Val().Kind() == constant.Float) {
				p.Start, _ = constant.Float64Val(c.Val())
				p.Whole, r.chosen[c] = c.Val().Kind() == constant.Int, true
				delete(missing, p.Name)
			}
		}
		if err := r.rewrite(files); err != nil {
			return "", err
		}
	}
	if len(missing) > 0 {
		return "", fmt.Errorf("%s: no such numeric constant in %s", strings.Join(slices.Sorted(maps.Keys(missing)), ", "), strings.Join(tunable, " or "))
	}
	return compile(ctx, source, dir, files)
}

// compile builds the engine as if some files, given by path, had other contents.
func compile(ctx context.Context, source, dir string, files map[string]string) (string, error) {
	replacements := map[string]string{}
	for path, content := range files {
		replacements[path] = filepath.Join(dir, fmt.Sprint(len(replacements), ".go"))
		if err := os.WriteFile(replacements[path], []byte(content), 0o600); err != nil {
			return "", err
		}
	}
	overlay, program := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "brethren.exe")
	listing, err := json.Marshal(map[string]any{"Replace": replacements})
	if err := errors.Join(err, os.WriteFile(overlay, listing, 0o600)); err != nil {
		return "", err
	}
	command := exec.CommandContext(ctx, "go", "build", "-overlay", overlay, "-ldflags=-s -w", "-o", program, "./cmd/brethren")
	command.Dir = source
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the engine with those constants as variables: %w\n%s", err, output)
	}
	return program, nil
}

// rewriter replaces the uses of one package's chosen constants with variables. An untyped constant
// takes its type from each use, so it gets a variable for each type.
type rewriter struct {
	pkg       *packages.Package
	chosen    map[types.Object]bool
	variables map[string]string // the declaration of each, by name
	imports   []string
}

// rewrite adds the changed files, and a new one that declares the variables, to files.
func (r *rewriter) rewrite(files map[string]string) error {
	for _, file := range r.pkg.Syntax {
		tokens := r.pkg.Fset.File(file.Pos())
		content, err := os.ReadFile(tokens.Name())
		if err != nil {
			return err
		}
		var changed strings.Builder
		copied := 0
		ast.PreorderStack(file, nil, func(node ast.Node, parents []ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && r.chosen[r.pkg.TypesInfo.Uses[name]] {
				changed.Write(content[copied:tokens.Offset(name.Pos())])
				changed.WriteString(r.variableFor(name, parents))
				copied = tokens.Offset(name.End())
			}
			declaration, ok := node.(*ast.GenDecl)
			return !ok || declaration.Tok != token.CONST // constants that derive from these keep their values
		})
		if copied > 0 {
			files[tokens.Name()] = changed.String() + string(content[copied:])
		}
	}
	if len(r.variables) == 0 {
		return nil
	}
	slices.Sort(r.imports)
	files[filepath.Join(r.pkg.Dir, "tuned.go")] = fmt.Sprintf(`package %s
import ("os"; "strconv"; %s)
func tunedValue(name string) float64 {
	value, err := strconv.ParseFloat(os.Getenv(name), 64)
	if err != nil { panic(err) }
	return value
}
%s`, r.pkg.Name, strings.Join(slices.Compact(r.imports), "; "), strings.Join(slices.Sorted(maps.Values(r.variables)), "\n"))
	return nil
}

// variableFor returns the variable that stands for one use of a constant.
func (r *rewriter) variableFor(name *ast.Ident, parents []ast.Node) string {
	info := r.pkg.TypesInfo
	kind := info.TypeOf(name)
	// Within a larger constant expression, the constant stays untyped until that expression has a type.
	for i := len(parents) - 1; i >= 0 && kind != types.Default(kind); i-- {
		outer, ok := parents[i].(ast.Expr)
		if !ok || info.Types[outer].Value == nil {
			break
		}
		kind = info.TypeOf(outer)
	}
	typeName := types.TypeString(types.Default(kind), func(other *types.Package) string {
		if other == r.pkg.Types {
			return ""
		}
		r.imports = append(r.imports, fmt.Sprintf("%q", other.Path()))
		return other.Name()
	})
	variable := name.Name + "_" + strings.ReplaceAll(typeName, ".", "_")
	r.variables[variable] = fmt.Sprintf("var %s = %s(tunedValue(%q))", variable, typeName, variablePrefix+name.Name)
	return variable
}
