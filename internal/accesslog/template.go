package accesslog

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// template reads the lines of one text format.
type template struct {
	prefix []byte
	parts  []part
	has    [fieldCount]bool
	// escapedTwice is for CloudFront, which escapes the escapes of a URL.
	escapedTwice bool
}

// part is a value and the text that ends it. The last may have none.
type part struct {
	field  field
	end    []byte
	spaces int // inside the value, if a space also ends it, as with an unquoted $request
}

var (
	variable = regexp.MustCompile(`\$(?:\{(\w+)\}|(\w+))`)
	// directive matches a format that was copied from nginx.conf with its quotes.
	directive   = regexp.MustCompile(`(?s)^\s*(?:log_format\s+\S+\s+(?:escape=\w+\s+)?)?((?:'[^']*'\s*)+);?\s*$`)
	quotedPiece = regexp.MustCompile(`'([^']*)'\s*`)
	// joinedVariables rewrites the usual ways to put a URL together.
	joinedVariables = strings.NewReplacer("$scheme://$host$request_uri", "$url", "$scheme://$http_host$request_uri", "$url",
		"$host$request_uri", "$url", "$http_host$request_uri", "$url", "$uri$is_args$args", "$url", `\t`, "\t")
)

// compile reads an nginx log_format.
func compile(format string) (*template, error) {
	if quoted := directive.FindStringSubmatch(format); quoted != nil {
		format = quotedPiece.ReplaceAllString(quoted[1], "$1")
	}
	format = joinedVariables.Replace(format)
	literals, t := variable.Split(format, -1), &template{}
	t.prefix = []byte(literals[0])
	for i, match := range variable.FindAllStringSubmatch(format, -1) {
		name := match[1] + match[2]
		p := part{field: fieldsByName[name], end: []byte(literals[i+1])}
		if bytes.HasPrefix(p.end, []byte(" ")) || len(p.end) == 0 {
			p.spaces = map[string]int{"time_local": 1, "request": 2}[name]
		}
		if last := len(t.parts) - 1; last >= 0 && len(t.parts[last].end) == 0 {
			if p.field != unused || t.parts[last].field != unused {
				return nil, fmt.Errorf("nothing separates $%s from the variable before it", name)
			}
			t.parts = t.parts[:last]
		}
		t.add(p)
	}
	return t, nil
}

// compileHeader reads the names after a W3C log's "#Fields:". The line that follows shows what separates them.
func compileHeader(names []string, line []byte) *template {
	t, separator := &template{}, []byte(" ")
	if bytes.IndexByte(line, '\t') >= 0 {
		separator = []byte("\t")
	}
	for _, name := range names {
		t.add(part{field: fieldsByName[strings.ToLower(name)], end: separator})
	}
	if len(names) > 0 {
		t.parts[len(names)-1].end = nil
	}
	t.escapedTwice = slices.Contains(names, "x-edge-location")
	return t
}

func (t *template) add(p part) { t.parts, t.has[p.field] = append(t.parts, p), true }

var errNoAgents = errors.New("it has no User-Agent field, so no bot can be told from a visitor; log in the combined format, or add that field")

// lacking names a field without which the lines are of no use.
func (t *template) lacking() error {
	switch {
	case !t.has[fieldAgent]:
		return errNoAgents
	case !t.has[fieldTime] || !t.has[fieldStatus] || !t.has[fieldRequest] && !t.has[fieldTarget] && !t.has[fieldPath]:
		return errors.New("it needs a time, a status and the request or its URL")
	}
	return nil
}

// split fills in a line's fields, and returns what follows the format.
func (t *template) split(line []byte, e *entry) (rest []byte, ok bool) {
	rest, ok = bytes.CutPrefix(line, t.prefix)
	for i := 0; ok && i < len(t.parts); i++ {
		p := &t.parts[i]
		length := p.length(rest)
		if length < 0 {
			return nil, false
		}
		e.fields[p.field], rest = rest[:length], rest[length+len(p.end):]
	}
	return rest, ok
}

// length returns that of the value at the start of some text, or -1.
func (p *part) length(text []byte) int {
	first, spaces := byte(' '), p.spaces
	if len(p.end) > 0 {
		first = p.end[0]
	} else if p.field == fieldAgent {
		return len(text)
	}
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], first)
		if next < 0 && len(p.end) == 0 {
			return len(text)
		}
		if next < 0 {
			return -1
		}
		at += next
		switch {
		case spaces > 0:
			spaces--
		case first == '"' && isEscaped(text, at), first == ' ' && at > 0 && text[at-1] == ',': // a list goes on after its comma
		case len(p.end) < 2 || bytes.HasPrefix(text[at:], p.end):
			return at
		}
	}
}

func isEscaped(text []byte, at int) bool {
	escaped := false
	for ; at > 0 && text[at-1] == '\\'; at-- {
		escaped = !escaped
	}
	return escaped
}
