package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// trait is something that a setting needs beyond parsing.
type trait int

const (
	isPath       trait = iota // in a config file, relative to that file
	isSecret                  // may be given as env:NAME or file:PATH
	mayHoldLogin              // a URL, secret only if it has a user or password, or a secret in its query
)

// setting ties a name, which is both a flag and a config key, to a field of one Settings.
type setting struct {
	*pflag.Flag
	field  field
	traits []trait
}

// field lets layers be merged by assignment, whatever a setting's type.
type field interface {
	// copyTo takes the same setting's field in another Settings.
	copyTo(target field)
}

type typedField[T any] struct{ value *T }

func (f typedField[T]) copyTo(target field) { *target.(typedField[T]).value = *f.value }

// table is the settings of one Settings, in the order declared.
type table struct {
	flags    *pflag.FlagSet
	settings []setting
}

// defineFunc has the form of pflag's StringVar and its like.
type defineFunc[T any] func(value *T, name string, initial T, usage string)

func declare[T any](t *table, define defineFunc[T], value *T, name, usage string, traits ...trait) {
	define(value, name, *value, usage)
	t.settings = append(t.settings, setting{t.flags.Lookup(name), typedField[T]{value}, traits})
}

func (t *table) find(name string) (setting, bool) {
	i := slices.IndexFunc(t.settings, func(s setting) bool { return s.Name == name })
	if i < 0 {
		return setting{}, false
	}
	return t.settings[i], true
}

func (s setting) has(t trait) bool { return slices.Contains(s.traits, t) }

// typeNames describes pflag's types, whose own errors name Go functions.
var typeNames = map[string]string{
	"int": "whole number", "float64": "number", "bool": "switch: write true or false",
	"duration": `duration: write it as "30s" or "2h"`, "stringSlice": "list",
}

// TypeName says what kind of value a flag takes, for the kinds whose own errors do not.
func TypeName(flag *pflag.Flag) (name string, found bool) {
	name, found = typeNames[flag.Value.Type()]
	return name, found
}

// parse replaces the field's value, reading the texts as the command line would.
func (s setting) parse(texts []string) error {
	list, isList := s.Value.(pflag.SliceValue)
	if isList && s.Value.Type() == "stringArray" { // its items may contain commas
		return list.Replace(texts)
	}
	if !isList && len(texts) != 1 {
		return fmt.Errorf("%s takes one value, not a list", s.Name)
	}
	text := strings.Join(texts, ",")
	err := s.Value.Set(text)
	if err == nil {
		return nil
	}
	if typeName, found := TypeName(s.Flag); found {
		return fmt.Errorf("%s: %q is not a valid %s", s.Name, text, typeName)
	}
	return fmt.Errorf("%s: %w", s.Name, err)
}

// texts returns the field's value in the form that parse reads.
func (s setting) texts() []string {
	if list, isList := s.Value.(pflag.SliceValue); isList {
		return append([]string{}, list.GetSlice()...)
	}
	return []string{s.Value.String()}
}
