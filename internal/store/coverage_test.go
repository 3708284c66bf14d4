package store

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math/bits"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"botaudit/robots"
	"botaudit/site"
)

// usage notes which fields are set anywhere in some values, and which values each named type takes.
type usage struct {
	fields map[string]bool
	values map[string]map[any]bool
}

func usageOf(values ...any) usage {
	u := usage{map[string]bool{}, map[string]map[any]bool{}}
	for _, value := range values {
		u.add(reflect.ValueOf(value))
	}
	return u
}

func (u usage) add(v reflect.Value) {
	switch value := v.Interface().(type) {
	case time.Time, site.BotSet:
		return
	case site.Links:
		v = reflect.ValueOf(slices.Collect(value.All()))
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			u.add(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			u.add(v.Index(i))
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			name := v.Type().String() + "." + field.Name
			u.fields[name] = u.fields[name] || field.IsExported() && !value.IsZero()
			if field.IsExported() {
				u.add(value)
			}
		}
	case reflect.Map:
		for _, value := range v.Seq2() {
			u.add(value)
		}
	default:
		name := v.Type().String()
		if u.values[name] == nil {
			u.values[name] = map[any]bool{}
		}
		u.values[name][v.Interface()] = true
	}
}

func (u usage) unsetFields() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(u.fields)) {
		if !u.fields[name] {
			names = append(names, name)
		}
	}
	return names
}

// A new field of site's types fails here until it is stored, and has a value in format3Runs or format3Batches.
func TestEveryFieldSurvivesARoundTrip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "runs.db")
	writeFormat3(t, path)
	s := open(t, path)
	assert.Empty(t, usageOf(recordOf(t, s, 1).Run, recordOf(t, s, 2).Run, batchesOf(t, s, 1)).unsetFields())
}

// A new constant fails here until it has a stored value, and is used in format3Runs or format3Batches.
func TestEveryConstantIsInTheFixture(t *testing.T) {
	used, declared := usageOf(format3Runs(), format3Batches()), countConstants(t, "site", "robots", "metatags")
	delete(used.values["robots.Obedience"], robots.Obedience(""))
	// Assumptions are bits, so only those that stand alone are counted.
	maps.DeleteFunc(used.values["robots.Assumption"], func(value any, _ bool) bool {
		return bits.OnesCount64(uint64(value.(robots.Assumption))) != 1
	})
	checked := 0
	for name, values := range used.values {
		if declared[name] > 0 {
			assert.Len(t, values, declared[name], name)
			checked++
		}
	}
	assert.GreaterOrEqual(t, checked, 11)
}

// countConstants returns how many constants of each named type some of the project's packages declare.
func countConstants(t *testing.T, packages ...string) map[string]int {
	t.Helper()
	counts := map[string]int{}
	for _, name := range packages {
		paths, err := filepath.Glob("../../" + name + "/*.go")
		require.NoError(t, err)
		for _, path := range paths {
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			require.NoError(t, err)
			for _, declaration := range file.Decls {
				if block, ok := declaration.(*ast.GenDecl); ok && block.Tok == token.CONST {
					countBlock(counts, name, block)
				}
			}
		}
	}
	return counts
}

func countBlock(counts map[string]int, packageName string, block *ast.GenDecl) {
	var kind *ast.Ident
	for _, spec := range block.Specs {
		constant := spec.(*ast.ValueSpec)
		if constant.Values != nil { // otherwise it repeats the line above
			kind, _ = constant.Type.(*ast.Ident)
		}
		if kind != nil {
			counts[packageName+"."+kind.Name] += len(constant.Names)
		}
	}
}
