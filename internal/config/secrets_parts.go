package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const referencePattern = `(env:[^\s;,"':]+|file:[^;]*[^;\s])`

var (
	afterScheme = regexp.MustCompile(`^([A-Za-z][\w-]*\s+)` + referencePattern + `$`)
	afterName   = regexp.MustCompile(`^(\s*[^\s=]+=\s*)` + referencePattern + `\s*$`)
	// anyReference finds what may have been meant as a reference, wherever it stands.
	anyReference           = regexp.MustCompile(`(^|[^\w./-])(env|file):\S`)
	referenceAsURLPassword = regexp.MustCompile(`^\w+://[^/:@]*:(env|file):`)
)

// part is a piece of a credential: text that is sent as it is, and then a reference, if there is one.
type part struct{ text, reference string }

// splitCredential finds the references in "Scheme REF" and in "name=REF; name=REF".
func splitCredential(setting, value string) ([]part, error) {
	if match := afterScheme.FindStringSubmatch(value); match != nil && setting == "header" {
		return []part{{match[1], match[2]}}, nil
	}
	var parts []part
	separator := ""
	for pair := range strings.SplitSeq(value, ";") {
		next := part{text: separator + pair}
		if match := afterName.FindStringSubmatch(pair); match != nil {
			next = part{separator + match[1], match[2]}
		}
		if anyReference.MatchString(next.text) {
			return nil, fmt.Errorf("%s: env: or file: stands where it is not looked up; "+
				"write 'Name: env:NAME', 'Name: Scheme env:NAME' or name=env:NAME, and put the rest of the value in the variable", setting)
		}
		parts, separator = append(parts, next), ";"
	}
	return parts, nil
}

// revealParts looks up the references in a cookie, or in the value of a header.
func revealParts(setting, value string) (string, error) {
	if IsReference(value) {
		return lookUp(setting, value)
	}
	parts, err := splitCredential(setting, value)
	if err != nil {
		return "", err
	}
	var revealed strings.Builder
	for _, p := range parts {
		secret, err := lookUp(setting, p.reference)
		if err != nil {
			return "", err
		}
		revealed.WriteString(p.text + secret)
	}
	return revealed.String(), nil
}

// revealCookies follows no reference in saved cookies: the site wrote those, and could name any file.
func revealCookies(setting, value string) (string, error) {
	cookies, err := revealParts(setting, value)
	if IsReference(value) && anyReference.MatchString(cookies) {
		return "", fmt.Errorf("%s: %s holds another env: or file:, which is not looked up there; give that cookie by itself, as name=env:NAME", setting, value)
	}
	return cookies, err
}

// revealLines lets one variable or file hold several values, a line each.
func revealLines(setting string, values []string, reveal func(setting, value string) (string, error)) (lines []string, err error) {
	for _, value := range values {
		value, err := reveal(setting, value)
		if err != nil {
			return nil, err
		}
		lines = append(lines, strings.FieldsFunc(value, func(r rune) bool { return r == '\r' || r == '\n' })...)
	}
	return lines, nil
}

// isOnlyNamed reports whether a credential holds nothing but references and the names before them.
func isOnlyNamed(setting, value string) bool {
	if IsReference(value) {
		return true
	}
	parts, err := splitCredential(setting, value)
	return err == nil && !slices.ContainsFunc(parts, func(p part) bool { return p.reference == "" && strings.Trim(p.text, "; ") != "" })
}
