package weburl

import (
	"iter"
	"strings"
)

// Parameter is a query parameter, and the rest of its URL.
type Parameter struct {
	Name, Value   string
	before, after string // the value
}

// With returns the URL with another value.
func (p Parameter) With(value string) string { return p.before + value + p.after }

// IsPaging reports whether the name is one that numbers the pages of a list.
func (p Parameter) IsPaging() bool { return paging[parameterKey(p.Name)] }

// FindParameter returns the first parameter of a normalised URL that has a name.
func FindParameter(normal, name string) (Parameter, bool) {
	for p := range parameters(normal) {
		if p.Name == name {
			return p, true
		}
	}
	return Parameter{}, false
}

// ChangedParameter returns the parameter to which a link gives another value, if there is exactly one.
func ChangedParameter(source, target string) (changed Parameter, found bool) {
	for p := range parameters(target) {
		if old, inSource := FindParameter(source, p.Name); !inSource || old.Value == p.Value {
			continue
		}
		if found {
			return Parameter{}, false
		}
		changed, found = p, true
	}
	return changed, found
}

func parameters(normal string) iter.Seq[Parameter] {
	return func(yield func(Parameter) bool) {
		_, rest, _ := strings.Cut(normal, "?")
		for rest != "" {
			start := len(normal) - len(rest)
			var pair string
			pair, rest, _ = strings.Cut(rest, "&")
			name, value, hasValue := strings.Cut(pair, "=")
			end := start + len(pair)
			if hasValue && !yield(Parameter{name, value, normal[:end-len(value)], normal[end:]}) {
				return
			}
		}
	}
}
