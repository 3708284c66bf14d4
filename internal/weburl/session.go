package weburl

import (
	"regexp"
	"strings"
)

var sessionParameter = regexp.MustCompile(`(?i)[?&;](phpsessid|jsessionid|sid|oscsid|zenid|sess(?:ion)?_?id)=[\w.%-]{16,}`)

// CutSessionID finds a parameter that may hold a session id, and returns its name and the URL without it.
func CutSessionID(normal string) (bare, name string, found bool) {
	if !strings.Contains(normal, "d=") && !strings.Contains(normal, "D=") { // much quicker than the expression
		return normal, "", false
	}
	at := sessionParameter.FindStringSubmatchIndex(normal)
	if at == nil {
		return normal, "", false
	}
	before, after := normal[:at[0]], normal[at[1]:]
	if normal[at[0]] == '?' && after != "" {
		after = "?" + after[1:]
	}
	return before + after, normal[at[2]:at[3]], true
}
