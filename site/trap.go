package site

import "strings"

// Trap is an endless URL space that the crawler stopped in.
type Trap struct {
	Pattern    string   // what its URLs have in common; no other trap of the crawl has it
	Example    ID       // one of the URLs that were not requested
	Parameters []string // the facets that multiply, as weburl.Facet names them, or the session id
}

// EndlessParameter returns the trap of one query parameter whose values have no end.
func EndlessParameter(example ID, name string) Trap {
	return Trap{Pattern: "?" + name + "=", Example: example, Parameters: []string{name}}
}

// IsEndlessParameter tells such a trap from that of filters or of a session id.
func (t Trap) IsEndlessParameter() bool { return strings.HasPrefix(t.Pattern, "?") }
